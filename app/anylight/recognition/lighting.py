"""The papers' two models of how one person looks under changing light."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from anylight.arrays import Array, Floats
from anylight.detection.face import SIDE
from anylight.photometry.basis import learn_basis
from anylight.photometry.eigenspace import Eigenspace, learn_eigenspace
from anylight.photometry.ransac import scattered

SHAPE = SIDE, SIDE


@dataclass(frozen=True, eq=False)
class LightModel:
    """Thousands of these stay in memory, so each is 32 KB: signed images keep a byte a pixel."""

    scattered_basis: Array
    """The three basis images as RANSAC reads them: (3, SIDE²), in `scattered` order."""
    lights: int
    """How many independent lights the images showed, from 1 to 3."""
    mean: Floats
    axes: Array

    @property
    def basis(self) -> Floats:
        """The three basis images, (3, SIDE²), float32, each with a mean square of 1."""
        basis = np.empty(self.scattered_basis.shape, np.float32)
        basis[:, scattered(SHAPE)] = self.scattered_basis
        return basis / self.strengths[:, None]

    @property
    def strengths(self) -> Floats:
        """The root mean square of each image of `scattered_basis`."""
        return np.asarray(np.linalg.norm(self.scattered_basis.astype(np.float32), axis=1) / SIDE)

    @property
    def eigenspace(self) -> Eigenspace:
        return Eigenspace.spanning(self.mean.astype(np.float32), self.axes.astype(np.float32))

    def to_arrays(self) -> dict[str, Array]:
        lights = np.array(self.lights)
        return {
            "basis": self.scattered_basis,
            "lights": lights,
            "mean": self.mean,
            "axes": self.axes,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "LightModel":
        return cls(arrays["basis"], int(arrays["lights"]), arrays["mean"], arrays["axes"])


def learn_light(images: Floats) -> LightModel:
    """Learn from one person's aligned images, (n, SIDE²)."""
    basis, lights = learn_basis(images, SHAPE)
    space = learn_eigenspace(images, SHAPE)
    mean = (space.mean * SIDE**2).astype(np.float16)
    return LightModel(_bytes(basis[:, scattered(SHAPE)]), lights, mean, _bytes(space.axes))


def _bytes(images: Floats) -> Array:
    largest = np.abs(images).max(axis=1, keepdims=True)
    return np.ascontiguousarray(np.rint(127 * images / largest), np.int8)


def views(light: LightModel) -> list[Array]:
    """The basis images, then the eigenspace's mean and axes, as square images from 0 to 255.

    The first of each is a face, with black at 0. The others are signed, with 0 at mid grey.
    """
    return [
        _view(image.astype(np.float32), signed=row > 0)
        for images in (light.basis, [light.mean, *light.axes])
        for row, image in enumerate(images)
    ]


def _view(image: Floats, signed: bool) -> Array:
    unit = image.reshape(SIDE, SIDE) / np.abs(image).max()
    view: Array = np.clip(127.5 * (unit + 1) if signed else 255 * unit, 0, 255)
    return view
