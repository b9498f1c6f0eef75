"""How one person looks under changing light, as Sato's basis images."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from anylight.arrays import Array, Floats
from anylight.detection.face import SIDE
from anylight.photometry.basis import learn_basis
from anylight.photometry.eigenspace import learn_eigenspace
from anylight.photometry.ransac import scattered

SHAPE = SIDE, SIDE


@dataclass(frozen=True, eq=False)
class LightModel:
    """Thousands of these stay in memory, so each keeps a byte a pixel."""

    scattered_basis: Array
    """The three basis images as RANSAC reads them: (3, SIDE²), in `scattered` order."""
    lights: int
    """How many independent lights the images showed, from 1 to 3."""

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

    def to_arrays(self) -> dict[str, Array]:
        return {"basis": self.scattered_basis, "lights": np.array(self.lights)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> LightModel:
        return cls(arrays["basis"], int(arrays["lights"]))


def learn_light(images: Floats) -> LightModel:
    """Learn from one person's aligned images, (n, SIDE²)."""
    basis, lights = learn_basis(images, SHAPE)
    return LightModel(_bytes(basis[:, scattered(SHAPE)]), lights)


def _bytes(images: Floats) -> Array:
    largest = np.abs(images).max(axis=1, keepdims=True)
    return np.ascontiguousarray(np.rint(127 * images / largest), np.int8)


def views(light: LightModel, aligned: Floats) -> list[Array]:
    """The basis images, then the mean and axes of the `aligned` images, each from 0 to 255.

    The first of each is a face, with black at 0. The others are signed, with 0 at mid grey.
    """
    space = learn_eigenspace(aligned, SHAPE)
    return [
        _view(image.astype(np.float32), signed=row > 0)
        for images in (light.basis, [space.mean, *space.axes])
        for row, image in enumerate(images)
    ]


def _view(image: Floats, signed: bool) -> Array:
    unit = image.reshape(SIDE, SIDE) / np.abs(image).max()
    view: Array = np.clip(127.5 * (unit + 1) if signed else 255 * unit, 0, 255)
    return view
