"""What each cue would say of a face if it were asked alone."""

from dataclasses import dataclass, replace

from anylight.recognition.methods import Method
from anylight.recognition.scores import Scores
from anylight.recognition.weighing import weigh


@dataclass(frozen=True)
class Opinion:
    key: str
    """Whom the cue puts first."""
    confidence: float


def opinions(scores: Scores) -> dict[Method, Opinion]:
    """Of the cues that there are."""
    said = {}
    for key in scores.nearest(1):
        said[Method.EMBEDDING] = Opinion(key, weigh(scores, key, with_relit=False)[0].confidence)
    key = scores.relit().best
    said[Method.RELIT] = Opinion(key, weigh(replace(scores, cosines=None), key)[0].confidence)
    return said
