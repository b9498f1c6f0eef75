"""The share of strangers who are named, against what `confidence` promises."""

from dataclasses import replace
from itertools import product
from pathlib import Path

from anylight.detection.face import Framing
from anylight.evaluation.door import DoorFrame
from anylight.evaluation.figures import sweep
from anylight.evaluation.running import Run
from anylight.evaluation.source import Source
from anylight.evaluation.trials import Shot, Trial
from anylight.networks.loading import Networks
from scripts.calibrate.halves import Half

_SIZES = (1, 5, 50, 1000)
_THRESHOLDS = (0.9, 0.99, 0.999)
_GALLERIES = 20
HEADINGS = [
    "Networks",
    "Strangers",
    "People",
    "Tries",
    *(f"Promised {1 - t:.1%}" for t in _THRESHOLDS),
]


def measure(sets: Path, models: Path | None) -> list[list[str]]:
    """Nobody here was fitted on: the enrolled are `lfw-singles`, and the strangers are held out."""
    run = Run(Framing.FACE, Networks.load(models) if models else None)
    people = list(Source(sets / "lfw-singles").read().items())
    source = Half(sets / "lfw", held_out=True)
    photos = [shot for own in source.read().values() for shot in own]
    strangers = {"news photos": photos}
    if models:
        strangers["door frames"] = source.altered(photos, lambda _, chance: DoorFrame.drawn(chance))
    trials = [
        replace(trial, case=f"{kind} {size}")
        for (kind, shots), size in product(strangers.items(), _SIZES)
        for trial in _galleries(people, size, shots)
    ]
    [outcomes] = run.outcomes(trials).values()
    rows = []
    for kind, size in product(strangers, _SIZES):
        own = [outcome for outcome in outcomes if outcome.case == f"{kind} {size}"]
        named = [f"{point.strangers_named:.2%}" for point in sweep(own, _THRESHOLDS)]
        rows.append(["on" if models else "off", kind, f"{size:,}", f"{len(own):,}", *named])
    return rows


def _galleries(
    people: list[tuple[str, list[Shot]]], size: int, strangers: list[Shot]
) -> list[Trial]:
    """Several with nobody in common, each met by a quarter of the strangers, or one met by all."""
    count = min(_GALLERIES, max(len(people) // size, 1))
    share = min(count, 4)
    return [
        Trial(dict(people[n * size : (n + 1) * size]), strangers[n % share :: share])
        for n in range(count)
    ]
