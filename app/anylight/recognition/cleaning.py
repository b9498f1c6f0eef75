"""Cleaning a probe of whatever one person's eigenspace cannot express."""

from dataclasses import dataclass

import numpy as np

from anylight.arrays import Floats, Mask
from anylight.detection.face import SIDE, Face
from anylight.photometry.normalising import normalised
from anylight.photometry.residue import project_robustly
from anylight.recognition.person import PersonModel

_TOO_DARK, _VISIBLE = 48, 128
"""Grey levels of a projection's brightest pixel: below the first, it is raised to the second."""


@dataclass(frozen=True, eq=False)
class Cleaning:
    """Square views of the aligned crop. They may pass 255.

    The projection and the cleaned image are in the input's grey scale, unless that would leave
    them too dark to see.
    """

    input: Floats
    projection: Floats
    cleaned: Floats
    """The input where it is clean, and the projection where it is noise."""
    noise_mask: Mask
    noise_rate: float
    """The share of the input's brightness that is noise: negative where noise is dark."""
    iterations: int
    coefficients: list[float]
    """The projection's place along the axes of the normalised eigenspace."""

    @property
    def noise_fraction(self) -> float:
        """The share of pixels that are noise."""
        return float(self.noise_mask.mean())


def clean(face: Face, person: PersonModel) -> Cleaning:
    image = face.vector()
    found, iterations = project_robustly(normalised(image), person.light.eigenspace)
    to_grey = image.sum() * (1 - found.noise_rate)
    if to_grey * found.image.max() < _TOO_DARK:
        to_grey = _VISIBLE / found.image.max()
    return Cleaning(
        input=image.reshape(SIDE, SIDE),
        projection=np.maximum(to_grey * found.image, 0).reshape(SIDE, SIDE),
        cleaned=np.maximum(to_grey * found.cleaned, 0).reshape(SIDE, SIDE),
        noise_mask=found.noise.reshape(SIDE, SIDE),
        noise_rate=found.noise_rate,
        iterations=iterations,
        coefficients=found.coefficients.tolist(),
    )
