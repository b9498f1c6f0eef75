"""Counting outcomes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from anylight.arrays import Floats
from anylight.evaluation.running import Outcome
from anylight.recognizers.decision import Doubt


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
    def of(cls, outcomes: Iterable[Outcome]) -> "Tally":
        outcomes = list(outcomes)
        known = [o for o in outcomes if not o.stranger]
        return cls(
            probes=len(known),
            wrong=sum(o.best != o.shot.person for o in known),
            no_face=sum(o.best is None for o in known),
            named_rightly=sum(o.named == o.shot.person for o in known),
            misnamed=sum(o.named not in (None, o.shot.person) for o in known),
            strangers=len(outcomes) - len(known),
            strangers_named=sum(o.stranger and o.named is not None for o in outcomes),
        )


@dataclass(frozen=True, eq=False)
class Curve:
    """Shares from 0 to 1, at each threshold on confidence."""

    thresholds: Floats
    named_rightly: Floats
    misnamed: Floats
    strangers_named: Floats


def sweep(outcomes: Sequence[Outcome], thresholds: Sequence[float] | Floats) -> Curve:
    """Who would have been named at other thresholds. Doubts of another kind stand at all."""
    levels = np.asarray(thresholds)
    nameable = [o for o in outcomes if o.best is not None and o.doubt in (None, Doubt.NO_MATCH)]
    strangers = sum(o.stranger for o in outcomes)

    def share(among: Iterable[Outcome], total: int) -> Floats:
        confidences = np.sort([o.confidence for o in among])
        return (len(confidences) - np.searchsorted(confidences, levels)) / max(total, 1)

    known = len(outcomes) - strangers
    return Curve(
        levels,
        share((o for o in nameable if o.best == o.shot.person), known),
        share((o for o in nameable if o.best != o.shot.person and not o.stranger), known),
        share((o for o in nameable if o.stranger), strangers),
    )
