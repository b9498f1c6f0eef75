"""Painting small defects on parts, and counting those that cleaning finds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from zlib import crc32

import cv2
import numpy as np

from anylight.arrays import Array, Mask
from anylight.evaluation.source import Source
from anylight.evaluation.trials import Shot, Trial, UnsuitableFolder
from anylight.imaging.picture import Picture
from anylight.imaging.views import as_bytes
from anylight.inspection.backdrop import usual_grey
from anylight.inspection.regions import Region

GOOD = "good"
_ENROLLED = 8
_LIT = 1 / 3
"""Of the part's usual grey."""


@dataclass(frozen=True)
class _Kind:
    length: int
    width: int | None
    """None for a disc, whose length is its diameter."""
    brightness: float


KINDS = {"scratch": _Kind(40, 2, 0.2), "spot": _Kind(6, None, 0.2), "stain": _Kind(30, None, 0.8)}


@dataclass(frozen=True)
class Defect:
    """It lies anywhere that is wholly lit, at any angle."""

    kind: str
    seed: int

    def mask(self, picture: Picture) -> Mask:
        kind, rng = KINDS[self.kind], np.random.default_rng(self.seed)
        down, across = np.indices((kind.length,) * 2) - (kind.length - 1) / 2
        shape = np.hypot(down, across) < kind.length / 2
        if kind.width:
            angle = rng.uniform(0, np.pi)
            shape &= np.abs(down * np.cos(angle) - across * np.sin(angle)) < kind.width / 2
        grey = cv2.blur(picture.pixels.astype(np.float32), (3, 3))
        lit = (grey >= _LIT * usual_grey(grey)).view(np.uint8)
        room = cv2.erode(lit, shape.view(np.uint8), None, (0, 0), 1, cv2.BORDER_CONSTANT, (0,))
        corners = np.argwhere(room[: -kind.length, : -kind.length])
        if not len(corners):
            raise UnsuitableFolder(f"An image has no lit part large enough for a {self.kind}.")
        top, left = corners[rng.choice(len(corners))]
        mask = np.zeros(grey.shape, bool)
        mask[top : top + kind.length, left : left + kind.length] = shape
        return mask

    def __call__(self, picture: Picture) -> Array:
        pixels = (picture.pixels if picture.colour is None else picture.colour).copy()
        mask = self.mask(picture)
        pixels[mask] = as_bytes(pixels[mask] * KINDS[self.kind].brightness)
        return pixels


@dataclass(frozen=True)
class Count:
    probes: int
    found: int
    """Those with a region on the defect or, of the good ones, with any region."""


def trial_of(source: Source) -> Trial:
    """Each probe as it is, and then with each kind of defect."""
    trial = source.by_place(lambda count: max(min(_ENROLLED, count - 1), 1))
    probes = []
    for shot in trial.probes:
        name = f"{source.seed} {shot.person} {shot.path.stem}"
        defects = (Defect(kind, crc32(ascii((name, kind)).encode())) for kind in KINDS)
        probes += [shot, *(replace(shot, alteration=defect) for defect in defects)]
    return Trial(trial.enrolled, probes)


def is_found(shot: Shot, regions: list[Region]) -> bool:
    if not isinstance(shot.alteration, Defect):
        return bool(regions)
    mask = shot.alteration.mask(replace(shot, alteration=None).picture())
    boxes = (region.box for region in regions)
    return any(mask[box.y : box.y + box.height, box.x : box.x + box.width].any() for box in boxes)


def counts(regions: Mapping[Shot, list[Region]]) -> dict[str, Count]:
    """By kind of defect, and then of the good probes."""
    found: dict[str, list[bool]] = {kind: [] for kind in (*KINDS, GOOD)}
    for shot, own in regions.items():
        kind = shot.alteration.kind if isinstance(shot.alteration, Defect) else GOOD
        found[kind].append(is_found(shot, own))
    return {kind: Count(len(own), sum(own)) for kind, own in found.items() if own}
