"""A photo as a camera above a door would have seen it: in one frame, or walking past."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from random import Random

import cv2
import numpy as np
from PIL import Image

from anylight.arrays import Array
from anylight.imaging.picture import Picture

_WIDTH, _HEIGHT = 640, 480
_FACE_IN_PHOTO = 100
"""Pixels, in LFW."""
_WALL = 110
_JPEG_QUALITY = 50
_STRIDE, _GROWTH = 12, 1.03
_STRIDES = 5
"""A longer walk turns back after so many, or it would leave the frame."""

Sensor = Enum("Sensor", "COLOUR INFRARED BACKLIT")


@dataclass(frozen=True)
class DoorFrame:
    face_width: float
    centre: tuple[float, float]
    tilt: float
    """In degrees, as is `elevation`."""
    elevation: float
    smear: int
    sensor: Sensor
    seed: int

    @classmethod
    def drawn(cls, chance: Random) -> DoorFrame:
        return cls(
            face_width=chance.uniform(50, 90),
            centre=(chance.uniform(160, 480), chance.uniform(140, 340)),
            tilt=chance.uniform(-20, 20),
            elevation=chance.uniform(0, 25),
            smear=chance.randint(1, 5),
            sensor=chance.choice(list(Sensor)),
            seed=chance.getrandbits(32),
        )

    def __call__(self, picture: Picture) -> Array:
        scale = self.face_width / _FACE_IN_PHOTO
        size = round(scale * picture.width), round(scale * picture.height)
        photo = cv2.resize(picture.rgb(), size, interpolation=cv2.INTER_AREA)
        matrix = cv2.getRotationMatrix2D((0, 0), self.tilt, 1)
        matrix[1] *= np.cos(np.radians(self.elevation))
        matrix[:, 2] = self.centre - matrix[:, :2] @ size / 2
        frame = cv2.warpAffine(photo, matrix, (_WIDTH, _HEIGHT), borderValue=(_WALL,) * 3)
        frame = self._sensed(cv2.blur(frame, (self.smear, 1)))
        return recompressed(frame, _JPEG_QUALITY)

    def _sensed(self, frame: Array) -> Array:
        if self.sensor is Sensor.COLOUR:
            return frame
        light, spread = (
            (frame[..., 0], 4)
            if self.sensor is Sensor.INFRARED
            else (frame / np.float32(5) + 15, 2)
        )
        noise = np.random.default_rng(self.seed).standard_normal(light.shape, np.float32)
        return np.asarray(np.rint(light + spread * noise).clip(0, 255), np.uint8)


@dataclass(frozen=True)
class Walk:
    """It sets out from a door frame, towards the farther side."""

    first: DoorFrame
    length: int

    def __call__(self, picture: Picture) -> Iterator[Array]:
        yield self.first(picture)
        chance, (x, y) = Random(self.first.seed), self.first.centre
        stride = _STRIDE if x < _WIDTH / 2 else -_STRIDE
        for number in range(1, self.length):
            strides = _STRIDES - abs(number % (2 * _STRIDES) - _STRIDES)
            yield replace(
                self.first,
                face_width=self.first.face_width * _GROWTH**strides,
                centre=(x + stride * strides, y),
                smear=chance.randint(1, 5),
                seed=chance.getrandbits(32),
            )(picture)


def recompressed(pixels: Array, quality: int) -> Array:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=quality)
    return np.asarray(Image.open(file))
