"""Counting outcomes."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from anylight.evaluation.trials import Outcome
from anylight.recognition.decision import RejectReason


@dataclass(frozen=True)
class Tally:
    probes: int
    """Of enrolled people. The next four counts are among these."""
    wrong: int
    """The first candidate is somebody else, or no face was found."""
    no_face: int
    named_rightly: int
    misnamed: int
    strangers: int
    strangers_named: int

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> Tally:
        outcomes = list(outcomes)
        known = [o for o in outcomes if not o.stranger]
        return cls(
            probes=len(known),
            wrong=sum(not o.right for o in known),
            no_face=sum(o.best is None for o in known),
            named_rightly=sum(o.named == o.shot.person for o in known),
            misnamed=sum(o.named not in (None, o.shot.person) for o in known),
            strangers=len(outcomes) - len(known),
            strangers_named=sum(o.stranger and o.named is not None for o in outcomes),
        )


@dataclass(frozen=True)
class Point:
    """Who is named at one threshold, as shares from 0 to 1. None if nobody of that kind came."""

    min_confidence: float
    named_rightly: float | None
    misnamed: float | None
    strangers_named: float | None


def sweep(outcomes: Sequence[Outcome], thresholds: Sequence[float]) -> list[Point]:
    """Who would have been named at other thresholds. A face that fits two is unknown at any."""
    nameable = [
        o for o in outcomes if o.best is not None and o.reject_reason is not RejectReason.AMBIGUOUS
    ]
    strangers = sum(o.stranger for o in outcomes)
    known = len(outcomes) - strangers

    def shares(among: Iterable[Outcome], total: int) -> list[float | None]:
        confidences = sorted(o.confidence for o in among)
        named = (len(confidences) - bisect_left(confidences, level) for level in thresholds)
        return [count / total if total else None for count in named]

    rightly = shares((o for o in nameable if o.right), known)
    wrongly = shares((o for o in nameable if not o.right and not o.stranger), known)
    let_in = shares((o for o in nameable if o.stranger), strangers)
    return list(map(Point, thresholds, rightly, wrongly, let_in, strict=True))
