"""The papers' two models of how one person looks under changing light."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from anylight.arrays import Array, Floats
from anylight.imaging.face import SIDE
from anylight.photometry.basis import learn_basis
from anylight.photometry.eigenspace import Eigenspace, learn_eigenspace

_PIXELS = SIDE * SIDE


@dataclass(frozen=True, eq=False)
class LightModel:
    """Every image here is float16 with values near 1, since thousands of these stay in memory."""

    basis: Floats
    """The three basis images, (3, SIDE²): orthogonal, each with a mean square of 1."""
    lights: int
    """How many independent lights the images showed, from 1 to 3."""
    eigenimages: Floats
    """The eigenspace's mean and then its axes, (1 to 4, SIDE²)."""

    @property
    def eigenspace(self) -> Eigenspace:
        images = self.eigenimages.astype(np.float32)
        return Eigenspace(images[0] / _PIXELS, images[1:] / SIDE)

    def to_arrays(self) -> dict[str, Array]:
        return {
            "basis": self.basis,
            "lights": np.array(self.lights),
            "eigenimages": self.eigenimages,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "LightModel":
        return cls(arrays["basis"], int(arrays["lights"]), arrays["eigenimages"])


def learn_light(images: Floats) -> LightModel:
    """Learn from one person's aligned images, (n, SIDE²)."""
    basis, lights = learn_basis(images)
    space = learn_eigenspace(images)
    eigenimages = np.vstack([space.mean * _PIXELS, space.axes * SIDE])
    return LightModel(
        (basis * SIDE).astype(np.float16, order="C"), lights, eigenimages.astype(np.float16)
    )


def views(light: LightModel) -> list[Array]:
    """The basis images, then the eigenspace's mean and axes, as square images from 0 to 255.

    The first of each is a face, with black at 0. The others are signed, with 0 at mid grey.
    """
    return [
        _view(image.astype(np.float32), signed=row > 0)
        for images in (light.basis, light.eigenimages)
        for row, image in enumerate(images)
    ]


def _view(image: Floats, signed: bool) -> Array:
    unit = image.reshape(SIDE, SIDE) / np.abs(image).max()
    view: Array = np.clip(127.5 * (unit + 1) if signed else 255 * unit, 0, 255)
    return view
