"""From a picture to the faces in it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np

from anylight.arrays import Array, Floats
from anylight.detection import typical
from anylight.detection.cascade import Cascades
from anylight.detection.face import Face, Framing
from anylight.detection.typical import LIKELY, POSSIBLE, SURE
from anylight.imaging.picture import Box, Picture
from anylight.matching.transforms import warp_of

SMALLEST_FACE = 48
_CROP_SHAPES = (0.7, 1.2)
_CROP_TRIES = ((0, 1), (-0.08, 2), (0.08, 2), (0, 2))
"""Growth and reach. The first is quick, and settles most crops."""
_FILLS = 0.7
_TURN = np.radians(7)
_CLEARLY = 1.12
_CLEARLY_WORSE = 0.7
_GUESSES_TRIED = 3
_SITTER = 1 / 24
"""The narrowest frame, as a share of the longer side, that makes a photo a portrait."""
_LARGE_PHOTO = 2_400_000
"""Pixels: more than a full HD frame."""

# The smallest face that each sweep looks for, as a share of the picture's longer side.
_PORTRAIT_SWEEP = 1 / 20
_THOROUGH_SWEEP = 1 / 8
_GUESSES = 1 / 4


class Detector(Protocol):
    """Each result is a rough frame, as `Face.cut` takes it. Widths are of the whole face."""

    def faces(self, pixels: Array, smallest: float, thorough: bool) -> list[Floats]:
        """Every face at least `smallest` wide. `thorough` is a second try, after finding none."""

    def guesses(self, pixels: Array, smallest: float) -> list[Floats]:
        """A few places where a face may be, of which too little shows for `faces`."""


class _Found(NamedTuple):
    face: Face
    faceness: float


@dataclass(frozen=True, eq=False)
class Detection:
    face: Face
    doubtful: bool = False
    """Too dark or too covered to pass for a face in general. It may still be plainly somebody's."""


def find_faces(
    picture: Picture, framing: Framing, detector: Detector | None = None, *, enrolling: bool = False
) -> list[Detection]:
    """Doubtful detections first, then every face, largest first. A constant picture has none.

    When `enrolling`, a wrong crop would last. So there are no short cuts and no guesses.
    """
    if picture.pixels.min() == picture.pixels.max():
        return []
    if framing is Framing.WHOLE:
        return [Detection(Face.whole(picture))]
    crop = _as_crop(picture)
    if crop and not enrolling and crop.faceness >= SURE:
        return [Detection(crop.face)]
    detector = detector or _cascades()
    found = _detected(picture, detector)
    if crop and crop.faceness >= LIKELY and not any(_outdoes(one, crop) for one in found):
        return [Detection(crop.face)]
    faces = [Detection(face) for face, _ in sorted(found, key=lambda one: -one.face.box.area)]
    if enrolling:
        return faces
    guesses = ([crop.face] if crop else []) + ([] if found else _guessed(picture, detector))
    return [Detection(face, doubtful=True) for face in guesses] + faces


def dominant_face(faces: list[Face]) -> Face | None:
    """The face that a picture is clearly of: at least twice the area of any other."""
    if len(faces) == 1 or (faces and faces[0].box.area >= 2 * faces[1].box.area):
        return faces[0]
    return None


def crop_faceness(face: Face) -> float:
    """How much of a face a frame holds, if it may be as loose or tight as registration allows."""
    best = 0.0
    for growth, reach in _CROP_TRIES:
        grown = face.moved(warp_of(np.array([0, 0, 0, growth])))
        best = max(best, _judged(grown, reach).faceness)
        if best >= SURE:
            break
    return best


_cascades = cache(Cascades)


def _as_crop(picture: Picture) -> _Found | None:
    shape = picture.width / picture.height
    if picture.width < SMALLEST_FACE / 2 or not _CROP_SHAPES[0] <= shape <= _CROP_SHAPES[1]:
        return None
    face = Face.whole(picture)
    return _Found(face, crop_faceness(face))


def _outdoes(one: _Found, crop: _Found) -> bool:
    """A face that fills the picture bears the crop out, and a smaller one competes with it.

    A dark head before a pale wall looks a little like a face itself, so a much smaller face wins
    unless it is clearly the worse.
    """
    share = one.face.box.area / crop.face.box.area
    if share < _FILLS / 2:
        return one.faceness >= _CLEARLY_WORSE * crop.faceness
    return share < _FILLS and crop.faceness < min(one.faceness, SURE)


def _detected(picture: Picture, detector: Detector) -> list[_Found]:
    """A large photo is swept for its smallest faces only if it is no portrait of one person."""

    def sweep(share: float, thorough: bool = False) -> list[_Found]:
        frames = detector.faces(picture.pixels, _smallest(picture, share), thorough)
        return _distinct(_upright(Face.cut(picture, frame)) for frame in frames)

    found = sweep(_PORTRAIT_SWEEP) if picture.width * picture.height > _LARGE_PHOTO else []
    longer_side = max(picture.width, picture.height)
    if len(found) != 1 or found[0].face.box.width < _SITTER * longer_side:
        found = _distinct(found + sweep(0))
    return found or sweep(_THOROUGH_SWEEP, thorough=True)


def _guessed(picture: Picture, detector: Detector) -> list[Face]:
    frames = detector.guesses(picture.pixels, _smallest(picture, _GUESSES))
    judged = [_judged(Face.cut(picture, frame), reach=3) for frame in frames]
    best = sorted(judged, key=lambda one: -one.faceness)[:_GUESSES_TRIED]
    return [face for face, faceness in best if faceness >= LIKELY]


def _smallest(picture: Picture, share: float) -> float:
    """In `picture.pixels`, which for a large photo are fewer than the original's."""
    least = SMALLEST_FACE * picture.pixels.shape[1] / picture.width
    return float(max(share * max(picture.pixels.shape), least, SMALLEST_FACE / 2))


def _upright(face: Face) -> _Found:
    """Turned while that makes it clearly more of a face. Registration takes up the rest."""
    best = _judged(face, reach=2)
    for turn in (_TURN, -_TURN):
        for steps in (1, 2):
            turned = _judged(face.moved(warp_of(np.array([0, 0, steps * turn, 0]))), reach=2)
            if turned.faceness < _CLEARLY * best.faceness:
                break
            best = turned
    return best


def _judged(face: Face, reach: int) -> _Found:
    return _Found(face, typical.faceness(face.canvas(typical.BAND), reach))


def _distinct(found: Iterable[_Found]) -> list[_Found]:
    """Less those that hold no face, or the same one as a better frame."""
    kept: list[_Found] = []
    for one in sorted(found, key=lambda one: -one.faceness):
        if one.faceness >= POSSIBLE and not any(_overlap(one.face.box, k.face.box) for k in kept):
            kept.append(one)
    return kept


def _overlap(first: Box, second: Box) -> bool:
    width = min(first.x + first.width, second.x + second.width) - max(first.x, second.x)
    height = min(first.y + first.height, second.y + second.height) - max(first.y, second.y)
    return max(width, 0) * max(height, 0) > 0.3 * min(first.area, second.area)
