"""Sato's experiment as he ran it: on the crops as they are, through the library."""

from collections.abc import Sequence
from itertools import chain

import cv2
import numpy as np

from anylight.arrays import Floats
from anylight.evaluation import published
from anylight.evaluation.baselines import BASELINES
from anylight.evaluation.running import Run
from anylight.evaluation.trials import Outcome, Shot, Trial, UnsuitableFolder
from anylight.recognition.lighting import SHAPE
lazy from anylight.papers import NormalisedSvm, PaRansac  # It takes a second to import.

METHODS = tuple(name for table in published.TABLES.values() for name in table)
"""By the paper's names."""


def outcomes(run: Run, trial: Trial, methods: Sequence[str], seed: int) -> dict[str, list[Outcome]]:
    own_names = {served: name for name, served in published.SERVED_AS.items()}
    if not (names := [n for n in (own_names.get(m, m) for m in methods) if n in METHODS]):
        raise UnsuitableFolder(f"Only the paper's methods run unaided: {', '.join(METHODS)}.")
    enrolled, probes = _crops(run, [*chain(*trial.enrolled.values())]), _crops(run, trial.probes)
    if not (enrolled and probes):
        return {}
    images, labels = np.stack([*enrolled.values()]), np.array([shot.person for shot in enrolled])
    people = sorted(set(labels.tolist()))
    library: dict[str, NormalisedSvm | PaRansac] = {
        "SVM-2": NormalisedSvm(),
        "PA-RANSAC": PaRansac(rng=abs(seed)),
    }
    found = {}
    for name in run.track(names, "Recognising"):
        if name in library:
            best = library[name].fit(images, labels).predict([*probes.values()]).tolist()
        else:
            flat = images.reshape(len(images), -1)
            classify = BASELINES[name]([flat[labels == person] for person in people])
            best = [people[classify(image.ravel())] for image in probes.values()]
        found[name] = [Outcome(shot, False, one) for shot, one in zip(probes, best, strict=True)]
    return found


def _crops(run: Run, shots: Sequence[Shot]) -> dict[Shot, Floats]:
    pictures = ((shot, run.picture(shot)) for shot in run.track(shots, "Reading"))
    return {
        shot: np.asarray(cv2.resize(one.pixels.astype(float), SHAPE, interpolation=cv2.INTER_AREA))
        for shot, one in pictures
        if one
    }
