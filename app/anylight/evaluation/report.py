"""Running one protocol, and what comes of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anylight.detection.face import Framing
from anylight.evaluation import defects, published, unaided, yale_b
from anylight.evaluation.cleaning import Recovery, recoveries, regions
from anylight.evaluation.contenders import SERVED
from anylight.evaluation.defects import Count
from anylight.evaluation.figures import Tally, sweep
from anylight.evaluation.folders import passed_over
from anylight.evaluation.protocols import Protocol
from anylight.evaluation.running import Run
from anylight.evaluation.source import Source
from anylight.evaluation.trials import Outcome, UnsuitableFolder

EVERYBODY = "all"
THRESHOLDS = (0.5, 0.9, 0.99, 0.999, 0.9999)


@dataclass(frozen=True, eq=False)
class Report:
    protocol: Protocol
    framing: Framing
    min_confidence: float
    groups: dict[str, list[str]]
    """The people whose probes are counted together, by the group's name."""
    outcomes: dict[str, list[Outcome]]
    """By method."""
    cleaning: dict[str, Recovery]
    """By group."""
    defects: dict[str, Count]
    """By kind."""
    left_out: dict[Path, str]

    @property
    def served(self) -> list[str]:
        """The methods that name people. The paper's baselines only rank them."""
        return [method for method in self.outcomes if method in SERVED]

    @property
    def parts(self) -> list[str]:
        """The groups of people, and then the trials' cases."""
        cases = (outcome.case for own in self.outcomes.values() for outcome in own)
        return [*self.groups, *dict.fromkeys(filter(None, cases))]

    @property
    def has_strangers(self) -> bool:
        return any(outcome.stranger for method in self.served for outcome in self.outcomes[method])

    @property
    def subsets(self) -> list[int]:
        return sorted(
            {o.shot.subset for own in self.outcomes.values() for o in own if o.shot.subset}
        )

    @property
    def thresholds(self) -> list[float]:
        return sorted({*THRESHOLDS, self.min_confidence})

    def tally(self, method: str, group: str = EVERYBODY, subset: int | None = None) -> Tally:
        """`group` is one of `parts`."""
        people = set(self.groups.get(group, ()))
        return Tally.of(
            outcome
            for outcome in self.outcomes[method]
            if (outcome.shot.person in people or outcome.case == group)
            and subset in (None, outcome.shot.subset)
        )

    def published(self, method: str) -> dict[int, float] | None:
        """The paper's error in % by subset, if this was the paper's experiment."""
        people = len(self.groups[EVERYBODY])
        is_the_papers = self.protocol.name.startswith("paper") and people == yale_b.PAPER_PEOPLE
        return (
            published.ERRORS.get(published.SERVED_AS.get(method, method)) if is_the_papers else None
        )

    def mistakes(self, method: str) -> list[Outcome]:
        """The enrolled who were not ranked first, and the strangers who were named."""
        return [o for o in self.outcomes[method] if (o.named if o.stranger else not o.right)]

    def to_json(self) -> dict[str, Any]:
        return {
            "protocol": self.protocol.name,
            "framing": self.framing.value,
            "people": len(self.groups[EVERYBODY]),
            "min_confidence": self.min_confidence,
            "methods": {method: self._method_json(method) for method in self.outcomes},
            "cleaning": {group: vars(mean) for group, mean in self.cleaning.items()},
            "defects": {kind: vars(count) for kind, count in self.defects.items()},
            "left_out": [{"file": str(path), "cause": why} for path, why in self.left_out.items()],
        }

    def _method_json(self, method: str) -> dict[str, Any]:
        def counts(tally: Tally) -> dict[str, int]:
            ranking = {"probes": tally.probes, "wrong": tally.wrong, "no_face": tally.no_face}
            return vars(tally) if method in SERVED else ranking

        thresholds = self.thresholds if method in SERVED else []
        return {
            "groups": {group: counts(self.tally(method, group)) for group in self.parts},
            "subsets": {n: counts(self.tally(method, subset=n)) for n in self.subsets},
            "paper_error_percent": self.published(method),
            "thresholds": [vars(point) for point in sweep(self.outcomes[method], thresholds)],
            "mistakes": [
                {
                    "file": str(outcome.shot.path),
                    "person": outcome.shot.person,
                    "stranger": outcome.stranger,
                    "best": outcome.best,
                    "named": outcome.named,
                    "confidence": outcome.confidence if method in SERVED else None,
                }
                for outcome in self.mistakes(method)
            ],
        }


def evaluate(
    protocol: Protocol, source: Source, run: Run, methods: Sequence[str], min_confidence: float
) -> Report:
    trials = protocol.trials(source)
    outcomes, cleaned, counts = {}, {}, {}
    if protocol.measures == "naming":
        usual = [name for name in protocol.methods if name in run.methods or name not in SERVED]
        outcomes = run.outcomes(trials, methods or usual, min_confidence)
    elif protocol.measures == "unaided":
        outcomes = unaided.outcomes(run, trials[0], methods or protocol.methods, source.seed)
    elif protocol.measures == "recovery":
        cleaned = recoveries(run, trials[0])
    else:
        counts = defects.counts(regions(run, trials[0]))
    if not (cleaned or counts or any(outcomes.values())):
        path, cause = next(reversed(run.left_out.items()))
        raise UnsuitableFolder(f"No probe could be read. {path}: {cause}")
    present = {person for trial in trials for person in trial.people}
    listed = [person for person in source.read() if person in present]
    groups = _groups(protocol, listed + sorted(present.difference(listed)))
    cleaning = {
        group: Recovery.mean(own)
        for group, people in groups.items()
        if (own := [recovery for shot, recovery in cleaned.items() if shot.person in people])
    }
    left_out = passed_over(source.folder) | run.left_out
    return Report(
        protocol, run.framing, min_confidence, groups, outcomes, cleaning, counts, left_out
    )


def _groups(protocol: Protocol, people: list[str]) -> dict[str, list[str]]:
    tuned, others = people[: yale_b.TUNING_PEOPLE], people[yale_b.TUNING_PEOPLE :]
    if protocol.dataset != "yale-b" or not others:
        return {EVERYBODY: people}
    return {EVERYBODY: people, f"first {len(tuned)}": tuned, f"other {len(others)}": others}
