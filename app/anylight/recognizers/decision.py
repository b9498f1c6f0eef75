"""The one check that says whether a method's best candidate is that person."""

from dataclasses import dataclass
from enum import StrEnum

from anylight.imaging.face import Face
from anylight.recognizers.base import Candidate, Recognizer
from anylight.recognizers.probe import Probe, register
from anylight.recognizers.relit import Relit
from anylight.recognizers.roster import Roster

MIN_CONFIDENCE = 0.99


class Doubt(StrEnum):
    """Why nobody is named."""

    NOBODY_ENROLLED = "nobody_enrolled"
    NO_MATCH = "no_match"
    AMBIGUOUS = "ambiguous"
    TOO_LITTLE_DETAIL = "too_little_detail"


@dataclass(frozen=True, eq=False)
class Recognition:
    """Exactly one of `key` and `doubt` is set."""

    probe: Probe
    candidates: list[Candidate]
    confidence: float
    key: str | None
    doubt: Doubt | None


def recognise(
    face: Face,
    roster: Roster,
    recognizer: Recognizer,
    top_k: int,
    min_confidence: float = MIN_CONFIDENCE,
) -> Recognition:
    """Rank the roster by one method, and name the best candidate if the check allows."""
    probe = register(face, roster)
    if not roster:
        return Recognition(probe, [], 0.0, None, Doubt.NOBODY_ENROLLED)
    candidates = recognizer.rank(probe, roster, top_k)
    confidence = verify(face, roster, candidates[0].key)
    if confidence < min_confidence:
        return Recognition(probe, candidates, confidence, None, Doubt.NO_MATCH)
    return Recognition(probe, candidates, confidence, candidates[0].key, None)


def verify(face: Face, roster: Roster, key: str) -> float:
    """The confidence that the face is the person `key`."""
    alone = Roster(roster.framing).updated({key: roster[key]})
    return min(Relit().rank(register(face, roster, key), alone, 1)[0].score, 1.0)


def lookalike(face: Face, roster: Roster, key: str | None) -> str | None:
    """Whoever, other than `key`, this face would be named as."""
    return recognise(face, roster.updated({}, [key] if key else []), Relit(), 1).key
