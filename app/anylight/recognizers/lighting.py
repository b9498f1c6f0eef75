"""The papers' two models of how one person looks under changing light."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from anylight.arrays import Array, Floats


@dataclass(frozen=True, eq=False)
class LightModel:
    basis: Floats
    """The three basis images, (3, SIDE²)."""
    lights: int
    """How many independent lights the images showed, from 1 to 3."""

    def to_arrays(self) -> dict[str, Array]:
        return {"basis": self.basis, "lights": np.array(self.lights)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "LightModel":
        return cls(arrays["basis"], int(arrays["lights"]))


def learn_light(images: Floats) -> LightModel:
    """Learn from one person's aligned images, (n, SIDE²)."""
    axes = np.linalg.svd(images, full_matrices=False)[2][:3]
    return LightModel(np.pad(axes, ((0, 3 - len(axes)), (0, 0))), len(axes))
