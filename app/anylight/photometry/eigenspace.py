"""The normalised eigenspace of Sakaue and Shakunaga."""

from dataclasses import dataclass

import numpy as np

from anylight.arrays import Floats
from anylight.photometry.normalising import normalised
from anylight.photometry.shading import completed

AXES = 3
_LEAST_SPREAD = 1e-3
"""Axes along which the images vary by less than this share hold only rounding."""


@dataclass(frozen=True, eq=False)
class Eigenspace:
    mean: Floats
    """(D,), summing to 1."""
    axes: Floats
    """(k, D), orthonormal, each summing to 0."""

    def back_project(self, image: Floats) -> Floats:
        """The point of the eigenspace nearest to a normalised image."""
        return self.mean + self.axes @ (image - self.mean) @ self.axes

    def shaded(self) -> "Eigenspace":
        """With generic shading, so that it can follow lights that its images did not show."""
        flat = np.full_like(self.mean, len(self.mean) ** -0.5)
        axes = completed(np.vstack([flat, self.axes]), self.mean, len(self.axes) + 3)
        return Eigenspace(self.mean, axes[1:])


def learn_eigenspace(images: Floats, axes: int = AXES) -> Eigenspace:
    """The mean and the first principal axes, as many as there are, of images (n, D)."""
    points = normalised(images.astype(np.float64))
    mean = points.mean(axis=0)
    centred = points - mean
    energies, mixes = np.linalg.eigh(centred @ centred.T)
    real = np.flatnonzero(energies > len(images) * _LEAST_SPREAD**2 * (mean @ mean))[::-1][:axes]
    return Eigenspace(mean, (mixes[:, real] / np.sqrt(energies[real])).T @ centred)
