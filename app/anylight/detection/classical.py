"""Finding faces without the networks: the cascade proposes, and the average face checks."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from anylight.detection.cascade import Cascades
from anylight.detection.face import Face
from anylight.detection.typical import LIKELY, POSSIBLE, Judged, judged
from anylight.imaging.picture import Picture
from anylight.matching.transforms import warp_of

SMALLEST_FACE = 48
_TURN = np.radians(7)
_CLEARLY = 1.12
_GUESSES_TRIED = 3
_SITTER = 1 / 24
"""The narrowest crop, as a share of the longer side, that makes a photo a portrait."""
_LARGE_PHOTO = 2_400_000
"""Pixels: more than a full HD frame."""

# The smallest face that each sweep looks for, as a share of the picture's longer side.
_PORTRAIT_SWEEP = 1 / 20
_THOROUGH_SWEEP = 1 / 8
_GUESSES = 1 / 4


_cascades = cache(Cascades)


def sweep(picture: Picture, limit: int) -> list[Judged]:
    """A large photo is swept for its smallest faces only if it is no portrait of one person."""

    def down_to(share: float, thorough: bool = False) -> list[Judged]:
        crops = _cascades().faces(picture.pixels, _smallest(picture, share), thorough, limit)
        return _distinct(_upright(Face.cut(picture, crop)) for crop in crops)

    found = down_to(_PORTRAIT_SWEEP) if picture.width * picture.height > _LARGE_PHOTO else []
    longer_side = max(picture.width, picture.height)
    if len(found) != 1 or found[0].face.box.width < _SITTER * longer_side:
        found = _distinct(found + down_to(0))
    return found or down_to(_THOROUGH_SWEEP, thorough=True)


def guess(picture: Picture) -> list[Face]:
    """A few places where a face may be, of which too little shows for a sweep."""
    crops = _cascades().guesses(picture.pixels, _smallest(picture, _GUESSES))
    tried = [judged(Face.cut(picture, crop), reach=3) for crop in crops]
    best = sorted(tried, key=lambda one: -one.faceness)[:_GUESSES_TRIED]
    return [face for face, faceness in best if faceness >= LIKELY]


def _smallest(picture: Picture, share: float) -> float:
    """In `picture.pixels`, which for a large photo are fewer than the original's."""
    least = SMALLEST_FACE * picture.pixels.shape[1] / picture.width
    return float(max(share * max(picture.pixels.shape), least, SMALLEST_FACE / 2))


def _upright(face: Face) -> Judged:
    """Turned while that makes it clearly more of a face. Registration takes up the rest."""
    best = judged(face, reach=2)
    for turn in (_TURN, -_TURN):
        for steps in (1, 2):
            turned = judged(face.moved(warp_of(np.array([0, 0, steps * turn, 0]))), reach=2)
            if turned.faceness < _CLEARLY * best.faceness:
                break
            best = turned
    return best


def _distinct(found: Iterable[Judged]) -> list[Judged]:
    """Less those that hold no face, or the same one as a better crop."""
    kept: list[Judged] = []
    for one in sorted(found, key=lambda one: -one.faceness):
        if one.faceness >= POSSIBLE and not any(one.face.box.overlaps(k.face.box) for k in kept):
            kept.append(one)
    return kept
