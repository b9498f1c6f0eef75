"""Measuring cleaning: its regions, and how well it finds a painted rectangle and sees past it."""

from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import fmean

import numpy as np

from anylight.arrays import Array, Mask
from anylight.detection.face import Framing
from anylight.evaluation.alterations import Rectangle
from anylight.evaluation.running import Run
from anylight.evaluation.trials import Shot, Trial, UnsuitableFolder
from anylight.imaging.views import as_bytes
from anylight.inspection.appearance import Appearance
from anylight.inspection.cleaning import Cleaning
from anylight.inspection.defects import THRESHOLD
from anylight.inspection.regions import Region
from anylight.photometry.normalising import normalised
from anylight.recognition.cleaning import (
    clean_subject,
    learn_appearance,
    telling_images,
    turned_back,
)
from anylight.recognition.pipeline import Query, recognise

_MODELS_HELD = 2
"""Probes come person by person."""


@dataclass(frozen=True)
class Recovery:
    """Of one probe, or the mean over several."""

    probes: int
    mask_iou: float
    projection_error: float
    """The distance from the uncovered probe's projection, as a share of that one's length."""

    @classmethod
    def of(cls, rectangle: Mask, mask: Array, projection: Array, uncovered: Array) -> Recovery:
        """From views that lie over the picture, as `/clean` draws them."""
        noise = mask > 0
        got, wanted = (normalised(view.ravel().astype(float)) for view in (projection, uncovered))
        error = np.linalg.norm(got - wanted) / np.linalg.norm(wanted)
        return cls(1, float((noise & rectangle).sum() / (noise | rectangle).sum()), float(error))

    @classmethod
    def mean(cls, each: list[Recovery]) -> Recovery:
        return cls(
            len(each), fmean(r.mask_iou for r in each), fmean(r.projection_error for r in each)
        )


class Cleaner:
    """Cleans each probe against whoever is recognised, as when `/clean` is given no name."""

    def __init__(self, run: Run, trial: Trial) -> None:
        if run.framing is not Framing.WHOLE:
            raise UnsuitableFolder("Cleaning is measured on whole images. Leave --framing out.")
        self._run, self._trial = run, trial
        [self._gallery] = run.galleries([trial])
        self._appearance = lru_cache(maxsize=_MODELS_HELD)(self._learn)

    def __call__(self, shot: Shot) -> Cleaning | None:
        """None for a file that the server would refuse."""
        if (picture := self._run.picture(shot, colour=True)) is None:
            return None
        if not (everyone := recognise(picture, None, self._gallery, Query())):
            self._run.left_out[shot.path] = "It is one flat colour."
            return None
        best = turned_back(picture, self._gallery, everyone[0]).candidates[0].key
        return clean_subject(picture, None, self._appearance(best), THRESHOLD)

    def _learn(self, key: str) -> Appearance:
        shots = [shot for shot in self._trial.enrolled[key] if self._run.usable([shot])]
        faces = telling_images(self._gallery[key], self._run.usable(shots))
        pictures = (shots[n].picture() for n in faces)
        return learn_appearance(self._gallery[key], Framing.WHOLE, [*faces.values()], pictures)


def recoveries(run: Run, trial: Trial) -> dict[Shot, Recovery]:
    clean, found = Cleaner(run, trial), {}
    for shot in run.track(trial.probes, "Cleaning"):
        covered, uncovered = clean(shot), clean(replace(shot, alteration=None))
        if covered and uncovered and isinstance(shot.alteration, Rectangle):
            mask, views = covered.noise_mask, (covered.projection, uncovered.projection)
            found[shot] = Recovery.of(shot.alteration.mask(mask.shape), mask, *map(as_bytes, views))
    return found


def regions(run: Run, trial: Trial) -> dict[Shot, list[Region]]:
    clean = Cleaner(run, trial)
    cleaned = ((shot, clean(shot)) for shot in run.track(trial.probes, "Cleaning"))
    return {shot: found.regions for shot, found in cleaned if found}
