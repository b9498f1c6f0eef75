"""From a picture to the faces in it."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from anylight.arrays import Array, Floats
from anylight.imaging import cascade
from anylight.imaging.face import Face, Framing
from anylight.imaging.picture import Box, Picture
from anylight.matching import typical
from anylight.matching.poses import warp_of

SMALLEST_FACE = 48
_FIRST_SWEEP = 14
"""The first sweep is for faces down to this fraction of the picture's longer side."""
_CROP_SHAPES = (0.7, 1.2)
_TURN = np.radians(7)
_CLEARLY = 1.06

# Levels of `typical.faceness`.
_SURE = 8.5
_LIKELY = 7.0
_POSSIBLE = 5.0


class Detector(Protocol):
    def __call__(self, pixels: Array, smallest: float, thorough: bool) -> list[Floats]:
        """A rough frame for each face at least `smallest` pixels wide, as `Face.cut` takes it.

        `thorough` is the second try at a picture in which the first found nothing.
        """


def find_faces(
    picture: Picture,
    framing: Framing,
    known: Callable[[Face], bool] = lambda _: False,
    detect: Detector = cascade.detect,
) -> list[Face]:
    """Every face, largest first. A constant picture has none under either framing.

    A tight crop can be too dark or too covered to pass for a face in general, and still be
    plainly one person's. `known` says whether it is.
    """
    if picture.pixels.min() == picture.pixels.max():
        return []
    if framing is Framing.WHOLE:
        return [Face.whole(picture)]
    if not _CROP_SHAPES[0] <= picture.width / picture.height <= _CROP_SHAPES[1]:
        return [face for face, _ in _detected(picture, detect)]
    crop = Face.whole(picture)
    as_crop = _faceness(crop)
    if as_crop >= _SURE or known(crop):
        return [crop]
    found = _detected(picture, detect)
    if as_crop >= _LIKELY and all(faceness < as_crop for _, faceness in found):
        return [crop]
    return [face for face, _ in found]


def dominant_face(faces: list[Face]) -> Face | None:
    """The face that a picture is clearly of: at least twice the area of any other."""
    if len(faces) == 1 or (faces and faces[0].box.area >= 2 * faces[1].box.area):
        return faces[0]
    return None


def _detected(picture: Picture, detect: Detector) -> list[tuple[Face, float]]:
    """A large picture is swept for small faces only if it has no large one, or is a crowd."""
    pixels = picture.pixels
    least = max(SMALLEST_FACE * pixels.shape[1] / picture.width, 24)
    smallest = max(max(pixels.shape) / _FIRST_SWEEP, least)
    found = _aligned(picture, detect(pixels, smallest, thorough=False))
    if smallest > least and (len(found) != 1):
        found = _aligned(picture, detect(pixels, least, thorough=False))
    found = found or _aligned(picture, detect(pixels, smallest, thorough=True))
    return sorted(found, key=lambda pair: -pair[0].box.area)


def _aligned(picture: Picture, frames: list[Floats]) -> list[tuple[Face, float]]:
    """Each frame set straight, less those that hold no face or the same as a better one."""
    found = [_upright(Face.cut(picture, frame)) for frame in frames]
    kept: list[tuple[Face, float]] = []
    for face, faceness in sorted(found, key=lambda pair: -pair[1]):
        if faceness >= _POSSIBLE and not any(_overlap(face.box, other.box) for other, _ in kept):
            kept.append((face, faceness))
    return kept


def _upright(face: Face) -> tuple[Face, float]:
    """Turned while that makes it clearly more of a face. Registration takes up the rest."""
    best, most = face, _faceness(face, reach=2)
    for turn in (_TURN, -_TURN):
        for steps in (1, 2):
            turned = face.moved(warp_of(np.array([0, 0, steps * turn, 0])))
            if (faceness := _faceness(turned, reach=2)) < _CLEARLY * most:
                break
            best, most = turned, faceness
    return best, most


def _faceness(face: Face, reach: int = 1) -> float:
    return typical.faceness(face.canvas(typical.BAND), reach)


def _overlap(first: Box, second: Box) -> bool:
    width = min(first.x + first.width, second.x + second.width) - max(first.x, second.x)
    height = min(first.y + first.height, second.y + second.height) - max(first.y, second.y)
    return max(width, 0) * max(height, 0) > 0.3 * min(first.area, second.area)
