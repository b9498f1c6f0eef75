"""Measuring how well cleaning finds a painted rectangle, and sees past it."""

from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from anylight.arrays import Array, Mask
from anylight.detection.face import Framing
from anylight.detection.overlay import over_box
from anylight.evaluation.alterations import Rectangle
from anylight.evaluation.running import Run
from anylight.evaluation.trials import Shot, Trial, UnsuitableFolder
from anylight.photometry.normalising import normalised
from anylight.recognition.cleaning import clean
from anylight.recognition.gallery import Gallery
from anylight.recognition.pipeline import Query, identify
from anylight.recognition.scores import register


@dataclass(frozen=True)
class Recovery:
    """Of one probe, or the mean over several."""

    probes: int
    mask_iou: float
    projection_error: float
    """The distance from the uncovered probe's projection, as a share of that one's length."""

    @classmethod
    def of(cls, rectangle: Mask, mask: Array, projection: Array, uncovered: Array) -> "Recovery":
        """From views that lie over the picture, as `/clean` draws them."""
        noise = mask > 0
        got, wanted = (normalised(view.ravel().astype(float)) for view in (projection, uncovered))
        error = np.linalg.norm(got - wanted) / np.linalg.norm(wanted)
        return cls(1, float((noise & rectangle).sum() / (noise | rectangle).sum()), float(error))

    @classmethod
    def mean(cls, each: list["Recovery"]) -> "Recovery":
        return cls(
            len(each), fmean(r.mask_iou for r in each), fmean(r.projection_error for r in each)
        )


def recoveries(run: Run, trial: Trial) -> dict[Shot, Recovery]:
    """Each probe is cleaned against whoever is recognised, as when `/clean` is given no name."""
    if run.framing is not Framing.WHOLE:
        raise UnsuitableFolder("'clean' compares masks over whole images. Leave --framing out.")
    [gallery] = run.galleries([trial])
    found = {}
    for shot in run.track(trial.probes, "Cleaning"):
        covered = _views(run, shot, gallery)
        uncovered = _views(run, replace(shot, alteration=None), gallery)
        if covered and uncovered and isinstance(shot.alteration, Rectangle):
            mask, projection = covered
            rectangle = shot.alteration.mask(mask.shape)
            found[shot] = Recovery.of(rectangle, mask, projection, uncovered[1])
    return found


def _views(run: Run, shot: Shot, gallery: Gallery) -> tuple[Array, Array] | None:
    """The noise mask and the projection."""
    if (seen := run.observed(shot)) is None:
        return None
    everyone = identify(seen, gallery, Query())
    if not (everyone and everyone[0].scores):
        run.left_out[shot.path] = "It is one flat colour."
        return None
    face = register(everyone[0].scores)
    cleaning = clean(face, gallery[everyone[0].candidates[0].key])
    return over_box(face, cleaning.noise_mask), over_box(face, cleaning.projection)
