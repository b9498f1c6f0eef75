"""Meetings of probes and galleries, as the inputs of the two fitted models."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from anylight.arrays import Array, Floats
from anylight.detection.face import Framing
from anylight.evaluation import look_alikes
from anylight.evaluation.protocols import PROTOCOLS
from anylight.evaluation.running import Run
from anylight.evaluation.source import Source
from anylight.evaluation.trials import Shot, Trial, by_person
from anylight.imaging.picture import Picture
from anylight.imaging.views import png
from anylight.networks.loading import Networks
from anylight.recognition import embedding_cue, relit_cue
from anylight.recognition.calibration import Terms
from anylight.recognition.gallery import Gallery
from anylight.recognition.pipeline import observe
from anylight.recognition.scores import Scores, score
from anylight.rendering import Camera, Head, Light, render_portrait
from scripts.calibrate.halves import Half

SOURCES = (
    *("traits", "groups", "only-one", "light", "one-shot", "cover", "snapshots", "door"),
    *("door-to-door", "turns", "days", "masks", "pose", "portraits", "smile", "rendered"),
)
_NEED_THE_NETWORKS = ("door", "door-to-door", "masks")
_MOST_PROBES, _STRANGERS_OF_ONE = 300, 8
_NEARLY_NAMED = 0.9
_COHORT_TERMS = ("like the others", "others known")

# Seeds far from any that the demo, the tests or the benchmark use.
_HEADS = [Head(8_000_000 + n) for n in range(24)]
_LIGHTS = [(0, 0), (22, 0), (-22, 0), (0, 22), (15, 10), (55, 10), (-75, 20), (0, 60)]


@dataclass
class Rows:
    """A model's terms, each with the value to predict and the case that it is from."""

    terms: list[Terms] = field(default_factory=list)
    values: list[Floats] = field(default_factory=list)
    cases: list[str] = field(default_factory=list)

    def add(self, terms: Terms, values: Floats, case: str) -> None:
        self.terms.append(terms)
        self.values.append(values)
        self.cases.append(case)


@dataclass
class Gathered:
    cosines: Rows = field(default_factory=Rows)
    """Of probes with other people."""
    fits: Rows = field(default_factory=Rows)
    """Of first candidates whom `relit` would nearly name: 1 if rightly."""


def rendered_embedding(models: Path) -> list[float]:
    networks = Networks.load(models)
    pictures = (Picture.of(_portrait(head, n)) for head in _HEADS for n in range(len(_LIGHTS)))
    seen = [
        one.embedding
        for picture in pictures
        for _, one in observe(picture, Framing.FACE, networks)[:1]
    ]
    total = np.sum([one for one in seen if one is not None], axis=0, dtype=float)
    return list(np.round(total / np.linalg.norm(total), 4).tolist())


def gather(name: str, sets: Path, models: Path | None) -> Gathered:
    gathered = Gathered()
    if models is None and name in _NEED_THE_NETWORKS:
        return gathered
    run = Run(Framing.FACE, Networks.load(models) if models else None)
    with TemporaryDirectory() as scratch:
        trials = _trials(name, sets, Path(scratch))
        meetings: dict[Shot, list[tuple[Gallery, str]]] = defaultdict(list)
        for trial, gallery in zip(trials, run.galleries(trials), strict=True):
            for shot in trial.probes if gallery else ():
                meetings[shot].append((gallery, f"{name}: {trial.case or 'all'}"))
        for shot, galleries in meetings.items():
            for _, features in (run.observed(shot) or [])[:1]:
                for gallery, case in galleries:
                    _note(gathered, score(features, gallery), shot.person, case)
    return gathered


def _note(gathered: Gathered, scores: Scores, person: str, case: str) -> None:
    relit = scores.relit()
    # With a trait on, "unknown" is a fair answer for its owner, so owners teach nothing.
    right = relit.best == person
    if relit.confidence(relit.best) >= _NEARLY_NAMED and not (right and case.startswith("traits")):
        gathered.fits.add(relit_cue.terms(relit, [relit.best]), np.array([float(right)]), case)
    if scores.cosines is not None and (others := [key for key in relit.gallery if key != person]):
        terms = embedding_cue.terms(scores.features, scores.gallery, scores.cosines, others)
        cosines = scores.cosines.of(others)
        gathered.cosines.add(terms, cosines, case)
        gathered.cosines.add({**terms, **dict.fromkeys(_COHORT_TERMS, 0 * cosines)}, cosines, case)


def _trials(name: str, sets: Path, scratch: Path) -> list[Trial]:
    if name == "rendered":
        return _with_lone_people(_rendered(scratch).by_place(lambda _: 4))
    protocol = PROTOCOLS[name]
    source = Half(sets / str(protocol.dataset))
    everybody = protocol.split(source)
    if name == "traits":
        return look_alikes.sharing_traits(source, everybody, every=2)
    if name in ("groups", "only-one"):
        return protocol.trials(source)
    return _with_lone_people(everybody)


def _with_lone_people(everybody: Trial) -> list[Trial]:
    chance = Random(0)
    probes = chance.sample(everybody.probes, min(len(everybody.probes), _MOST_PROBES))
    own, trial = by_person(probes), replace(everybody, probes=probes)
    lone = [
        Trial({person: shots}, own.get(person, []) + chance.sample(probes, _STRANGERS_OF_ONE))
        for person, shots in trial.enrolled.items()
    ]
    return [trial, *trial.by_halves(), *lone]


def _rendered(folder: Path) -> Source:
    for place, head in enumerate(_HEADS):
        (own := folder / str(place)).mkdir()
        for n in range(len(_LIGHTS)):
            (own / f"{n}.png").write_bytes(png(_portrait(head, n)))
    return Source(folder)


def _portrait(head: Head, shot: int) -> Array:
    camera = Camera((shot % 3, shot % 2), shot % 3 - 1, noise=1, seed=shot)
    return render_portrait(head, Light(*_LIGHTS[shot]), camera)
