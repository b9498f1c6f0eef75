"""From scores to the evidence for one person, and for their closest rival."""

from anylight.recognition.decision import CLOSE, Evidence
from anylight.recognition.scores import Scores


def weigh(scores: Scores, key: str) -> tuple[Evidence, Evidence | None]:
    relit = scores.relit.including(key)
    confidence = relit.confidence(key)
    rival = next((other for other in relit.rows if other != key), None)
    if rival is None or relit.score(rival) < CLOSE * relit.score(key):
        return Evidence(relit.score(key), confidence), None
    # Each of two twins would make the other's fit look usual, so both are set aside.
    relit = relit.suspecting(key, rival)
    return (
        Evidence(relit.score(key), confidence),
        Evidence(relit.score(rival), relit.confidence(rival)),
    )
