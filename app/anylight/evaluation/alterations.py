"""What protocols do to a probe. Each is drawn by chance once, and is a plain value from then on."""

from dataclasses import dataclass
from functools import lru_cache
from math import sqrt
from pathlib import Path
from random import Random

import cv2
import numpy as np

from anylight.arrays import Array, Mask
from anylight.evaluation.trials import UnsuitableFolder
from anylight.imaging.decoding import UnreadableImage, decode
from anylight.imaging.picture import Picture

_COVERED_SHARE = 0.5
_SHIFT_PIXELS = 8
_TURN_DEGREES = 5
_SCALE = 0.05


@dataclass(frozen=True)
class Place:
    """Where a rectangle lies, as shares of the room that it has to move in."""

    across: float
    down: float

    @classmethod
    def drawn(cls, chance: Random) -> Place:
        return cls(chance.random(), chance.random())

    def window(self, within: tuple[int, ...], height: int, width: int) -> tuple[slice, slice]:
        top, left = (
            round(self.down * (within[0] - height)),
            round(self.across * (within[1] - width)),
        )
        return slice(top, top + height), slice(left, left + width)


@dataclass(frozen=True)
class Cover:
    """A square cut from an unrelated photo, over half of the image."""

    photo: Path
    cut_share: float
    cut_at: Place
    place: Place

    @classmethod
    def drawn(cls, chance: Random, photos: list[Path]) -> Cover:
        photo, cut_share = chance.choice(photos), chance.uniform(0.25, 1)
        return cls(photo, cut_share, Place.drawn(chance), Place.drawn(chance))

    def __call__(self, picture: Picture) -> Array:
        pixels = picture.pixels
        photo = _grey(self.photo)
        cut_side = max(round(self.cut_share * min(photo.shape)), 1)
        cut = photo[self.cut_at.window(photo.shape, cut_side, cut_side)]
        side = min(round(sqrt(_COVERED_SHARE * pixels.size)), *pixels.shape)
        covered = pixels.copy()
        window = self.place.window(pixels.shape, side, side)
        covered[window] = cv2.resize(cut, (side, side), interpolation=cv2.INTER_AREA)
        return covered


@dataclass(frozen=True)
class Rectangle:
    """Black or white over a quarter of the image: half its width and half its height."""

    grey: int
    place: Place

    @classmethod
    def drawn(cls, chance: Random) -> Rectangle:
        return cls(chance.choice((0, 255)), Place.drawn(chance))

    def mask(self, shape: tuple[int, ...]) -> Mask:
        mask = np.zeros(shape, bool)
        mask[self.place.window(shape, shape[0] // 2, shape[1] // 2)] = True
        return mask

    def __call__(self, picture: Picture) -> Array:
        pixels = picture.pixels
        return np.where(self.mask(pixels.shape), self.grey, pixels)


@dataclass(frozen=True)
class Shift:
    """Moved, turned and scaled about the centre. The edge's pixels fill what is laid bare."""

    right: float
    down: float
    degrees: float
    scale: float

    @classmethod
    def drawn(cls, chance: Random) -> Shift:
        limits = (_SHIFT_PIXELS, _SHIFT_PIXELS, _TURN_DEGREES, _SCALE)
        right, down, degrees, growth = (chance.uniform(-limit, limit) for limit in limits)
        return cls(right, down, degrees, 1 + growth)

    def __call__(self, picture: Picture) -> Array:
        pixels = picture.pixels
        height, width = pixels.shape
        centre = ((width - 1) / 2, (height - 1) / 2)
        matrix = cv2.getRotationMatrix2D(centre, self.degrees, self.scale)
        matrix[:, 2] += np.array([self.right, self.down])
        return cv2.warpAffine(pixels, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)


@dataclass(frozen=True)
class SecondLight:
    """The mean with another image of the same person: both lights on, at half strength."""

    other: Path

    def __call__(self, picture: Picture) -> Array:
        pixels = picture.pixels
        other = cv2.resize(_grey(self.other), pixels.shape[::-1]).astype(pixels.dtype)
        return cv2.addWeighted(pixels, 0.5, other, 0.5, 0)


@lru_cache(maxsize=16)
def _grey(path: Path) -> Array:
    try:
        return decode(path.read_bytes()).pixels
    except (UnreadableImage, OSError) as error:
        # Left to the runner, it would be blamed on the probe.
        raise UnsuitableFolder(f"{path} is needed to alter a probe: {error}") from error
