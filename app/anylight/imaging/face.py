"""A face cut out of a picture, with the frame through which every method sees it."""

import hashlib
from dataclasses import astuple, dataclass, replace
from enum import StrEnum
from functools import cached_property

import cv2
import numpy as np

from anylight.arrays import Array, Floats, pack, unpack
from anylight.imaging.picture import Box

SIDE = 64
"""The papers' methods see a face as SIDE × SIDE grey values."""


class Framing(StrEnum):
    FACE = "face"
    WHOLE = "whole"


@dataclass(frozen=True, eq=False)
class Face:
    """The subject of a picture: a face, or with whole framing whatever the picture shows.

    The frame is the unit square. On a face the eyes are near (0.21, 0.235) and (0.79, 0.235),
    and the mouth near (0.5, 0.8). Both matrices are 3×3, and put (0, 0) at the outer corner of
    the first pixel.
    """

    box: Box
    pixels: Array
    frame_to_pixels: Floats
    original_to_pixels: Floats

    def sample(self, width: int = SIDE, height: int = SIDE) -> Floats:
        """The frame's grey values (0 to 255), shape (height, width), float32."""
        # Twice the size and then halved, because a warp alone does not average.
        to_pixels = self.frame_to_pixels @ np.diag([0.5 / width, 0.5 / height, 1])
        doubled = _warp(self.pixels.astype(np.float32), to_pixels, 2 * width, 2 * height)
        return cv2.resize(doubled, (width, height), interpolation=cv2.INTER_AREA)

    def moved(self, warp: Floats) -> "Face":
        """The same face in another frame. `warp` takes the new frame's points to the old's."""
        return replace(self, frame_to_pixels=self.frame_to_pixels @ warp)

    def over_box(self, view: Array, width: int, height: int) -> Array:
        """Lay a view of the frame over the box as it was uploaded, drawn at width × height."""
        box = self.box
        to_original = np.array(
            [[box.width / width, 0, box.x], [0, box.height / height, box.y], [0, 0, 1]]
        )
        to_frame = np.linalg.solve(self.frame_to_pixels, self.original_to_pixels @ to_original)
        return _warp(view, np.diag([view.shape[1], view.shape[0], 1]) @ to_frame, width, height)

    @cached_property
    def fingerprint(self) -> bytes:
        """Orders faces by content, so that nothing depends on the order of enrolment."""
        return hashlib.sha256(self.to_bytes()).digest()

    def to_bytes(self) -> bytes:
        return pack(
            {
                "box": np.array(astuple(self.box), np.int64),
                "pixels": self.pixels,
                "frame_to_pixels": self.frame_to_pixels,
                "original_to_pixels": self.original_to_pixels,
            }
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> "Face":
        arrays = unpack(data)
        return cls(Box(*arrays.pop("box").tolist()), **arrays)


def _warp(source: Array, to_source: Floats, width: int, height: int) -> Array:
    matrix = to_source[:2].copy()
    # OpenCV counts from the first pixel's centre.
    matrix[:, 2] += (matrix[:, 0] + matrix[:, 1] - 1) / 2
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(
        source, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
