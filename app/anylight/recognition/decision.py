"""Whether to give a name: a pure function of the evidence and the picture's quality."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from anylight.recognition.quality import Quality

MIN_CONFIDENCE = 0.99
SETTLED = 0.9999
"""A confidence at which no more evidence is sought."""
CLOSE = 0.65
"""A rival who could be named too, and has this share of the score, fits as well."""


class RejectReason(StrEnum):
    """Why nobody is named."""

    NOBODY_ENROLLED = "nobody_enrolled"
    NO_MATCH = "no_match"
    AMBIGUOUS = "ambiguous"
    TOO_LITTLE_DETAIL = "too_little_detail"
    TOO_SMALL = "too_small"
    BLURRED = "blurred"
    TURNED_AWAY = "turned_away"
    SHARED_TRAIT = "shared_trait"


class Evidence(NamedTuple):
    """How well a face fits one person."""

    score: float
    confidence: float
    """The chance that a stranger would fit nobody in the gallery so well."""
    rests_on_a_trait: bool = False
    """It would be enough for a name, but for a mask, glasses or the like on both pictures."""


@dataclass(frozen=True)
class Decision:
    confidence: float
    reject_reason: RejectReason | None
    """None if the person is named."""


def decide(
    claimed: Evidence, rival: Evidence | None, quality: Quality, min_confidence: float
) -> Decision:
    """Whether the face is the person claimed. No threshold names one of two who fit equally."""
    confidence = claimed.confidence
    if rival and rival.confidence >= MIN_CONFIDENCE:
        if claimed.score >= CLOSE * rival.score:
            return Decision(confidence / 2, RejectReason.AMBIGUOUS)
        confidence = 0.0
    if confidence >= min_confidence:
        return Decision(confidence, None)
    otherwise = RejectReason.SHARED_TRAIT if claimed.rests_on_a_trait else RejectReason.NO_MATCH
    return Decision(confidence, _flaw(quality) or otherwise)


def _flaw(quality: Quality) -> RejectReason | None:
    """What is so wrong with the picture that an enrolled person might well be missed in it."""
    flaws = {
        RejectReason.TOO_LITTLE_DETAIL: quality.exposed < 1 / 4,
        RejectReason.TOO_SMALL: quality.width < (36 if quality.length else 48),
        RejectReason.TURNED_AWAY: quality.yaw > 40,
        RejectReason.BLURRED: quality.sharpness < 0.55,
    }
    hidden = RejectReason.TOO_LITTLE_DETAIL if 0 < quality.length < 7 else None
    return next((reason for reason, applies in flaws.items() if applies), hidden)
