"""A face cut out of a picture, with the crop through which every method sees it."""

import hashlib
from dataclasses import astuple, dataclass, replace
from enum import StrEnum
from functools import cached_property
from math import hypot

import cv2
import numpy as np

from anylight.arrays import Array, Floats, pack, unpack
from anylight.imaging.picture import Box, Picture
from anylight.imaging.resampling import warped
from anylight.matching.codes import MARGIN, Band, logarithm

SIDE = 64
"""The papers' methods see a face as SIDE × SIDE grey values."""

_KEPT = 2 * SIDE
"""The crop is kept at this many pixels each way."""
_AROUND = 0.25
"""And this share of it on every side, for registration to move into."""
_LEVELS = 256
"""Kept pixels are whole numbers of 1/256 grey level, so that they are stored exactly in 16 bits."""


class Framing(StrEnum):
    FACE = "face"
    WHOLE = "whole"


@dataclass(frozen=True, eq=False)
class Face:
    """The subject of a picture: a face, or with whole framing whatever the picture shows.

    The aligned crop is the unit square. On a face the eyes are near (0.21, 0.235) and
    (0.79, 0.235), and the mouth near (0.5, 0.8). Both matrices are 3×3, and put (0, 0) at the outer
    corner of the first pixel.
    """

    box: Box
    pixels: Array
    crop_to_pixels: Floats
    original_to_pixels: Floats

    @classmethod
    def whole(cls, picture: Picture) -> Face:
        """The picture itself as the crop."""
        pixels = _resized(picture.pixels, _KEPT, _KEPT)
        to_pixels = np.diag([_KEPT / picture.width, _KEPT / picture.height, 1])
        box = Box(0, 0, picture.width, picture.height)
        return cls(box, pixels, np.diag([_KEPT, _KEPT, 1.0]), to_pixels)

    @classmethod
    def cut(cls, picture: Picture, crop: Floats) -> Face:
        """The face whose crop the matrix `crop` takes to `picture.pixels`."""
        rows, columns = picture.pixels.shape
        left, top, right, bottom = _bounds(crop, _AROUND, columns, rows)
        shrink = [min(_KEPT / hypot(*row), 1) for row in crop[:2, :2].tolist()]
        width = max(round(shrink[0] * (right - left)), 1)
        height = max(round(shrink[1] * (bottom - top)), 1)
        pixels = _resized(picture.pixels[top:bottom, left:right], width, height)
        across, down = width / (right - left), height / (bottom - top)
        to_pixels = np.array([[across, 0, -across * left], [0, down, -down * top], [0, 0, 1]])
        from_original = np.array([columns / picture.width, rows / picture.height, 1])
        in_original = crop / from_original[:, None]
        left, top, right, bottom = _bounds(in_original, 0, picture.width, picture.height)
        box = Box(left, top, right - left, bottom - top)
        return cls(box, pixels, to_pixels @ crop, to_pixels * from_original)

    def sample(self, width: int = SIDE, height: int = SIDE, margin: float = 0) -> Floats:
        """The crop's grey values (0 to 255), shape (height, width), float32.

        `margin` adds that share of the crop's size on every side.
        """
        # A warp alone does not average, so a small view is drawn large and then reduced.
        fold = max(_KEPT // width, 1)
        size = round(width * (1 + 2 * margin)), round(height * (1 + 2 * margin))
        to_crop = np.array(
            [[1 / (fold * width), 0, -margin], [0, 1 / (fold * height), -margin], [0, 0, 1]]
        )
        view = warped(self.pixels, self.crop_to_pixels @ to_crop, fold * size[0], fold * size[1])
        return np.asarray(cv2.resize(view, size, interpolation=cv2.INTER_AREA))

    @property
    def crop_to_original(self) -> Floats:
        return np.linalg.solve(self.original_to_pixels, self.crop_to_pixels)

    def vector(self) -> Floats:
        """The crop as the papers take it: SIDE² grey values, float32."""
        return self.sample().ravel()

    def canvas(self, band: Band) -> Floats:
        """The crop and its surroundings as `matching` takes them."""
        return logarithm(self.sample(band.side, band.side, MARGIN))

    def moved(self, warp: Floats) -> Face:
        """The same face in another crop. `warp` takes the new crop's points to the old's."""
        return replace(self, crop_to_pixels=self.crop_to_pixels @ warp)

    def over_box(self, view: Array, width: int, height: int) -> Array:
        """Lay a view of the crop over the box as it was uploaded, drawn at width × height."""
        box = self.box
        to_original = np.array(
            [[box.width / width, 0, box.x], [0, box.height / height, box.y], [0, 0, 1]]
        )
        to_crop = np.linalg.solve(self.crop_to_pixels, self.original_to_pixels @ to_original)
        return warped(view, np.diag([view.shape[1], view.shape[0], 1]) @ to_crop, width, height)

    @cached_property
    def fingerprint(self) -> bytes:
        """Orders faces by content, so that nothing depends on the order of enrolment."""
        return hashlib.sha256(pack(self.to_arrays())).digest()

    def to_arrays(self) -> dict[str, Array]:
        """Every release must read these: a face that a later detector misses is kept as it is."""
        return {
            "box": np.array(astuple(self.box), np.int64),
            "pixels": (self.pixels * _LEVELS).astype(np.uint16),
            "frame_to_pixels": self.crop_to_pixels,
            "original_to_pixels": self.original_to_pixels,
        }

    @classmethod
    def from_bytes(cls, data: bytes) -> Face:
        arrays = unpack(data)
        pixels = arrays["pixels"] / np.float32(_LEVELS)
        box = Box(*arrays["box"].tolist())
        return cls(box, pixels, arrays["frame_to_pixels"], arrays["original_to_pixels"])


def _bounds(crop: Floats, around: float, width: int, height: int) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of a crop and what is around it, within a picture."""
    edges = []
    for (across, down, shift), side in zip(crop[:2].tolist(), (width, height), strict=True):
        middle, reach = shift + (across + down) / 2, (abs(across) + abs(down)) * (0.5 + around)
        first = min(max(round(middle - reach), 0), side - 1)
        edges.append((first, min(max(round(middle + reach), first + 1), side)))
    (left, right), (top, bottom) = edges
    return left, top, right, bottom


def _resized(pixels: Array, width: int, height: int) -> Floats:
    if pixels.dtype == np.uint8 and pixels.shape == (height, width):
        return pixels.astype(np.float32)
    resized = cv2.resize(pixels.astype(np.float32), (width, height), interpolation=cv2.INTER_AREA)
    return np.asarray(np.rint(resized * _LEVELS) / _LEVELS)
