"""The normalised eigenspace of Sakaue and Shakunaga."""

from dataclasses import dataclass

import numpy as np

from anylight.arrays import Floats, Shape
from anylight.photometry.basis import RANK, count_lights
from anylight.photometry.normalising import normalised
from anylight.photometry.shading import completed
from anylight.photometry.trust import trust_in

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


def learn_eigenspace(images: Floats, shape: Shape, count: int = AXES) -> Eigenspace:
    """The weighted mean and first principal axes of flattened images (n, D): up to `count`.

    For each of three lights that the images did not show, generic shading takes an axis.
    """
    points = normalised(images.astype(np.float64))
    trust, unseen = trust_in(images), min(RANK - count_lights(points, shape), count)
    mean = np.average(points, axis=0, weights=trust)
    centred = points - mean
    products = centred @ centred.T
    real = np.linalg.eigvalsh(products) > len(images) * _LEAST_SPREAD**2 * (mean @ mean)
    scales = np.sqrt(trust)
    mixes = np.linalg.eigh(products * np.outer(scales, scales))[1].T[::-1] * scales
    axes = np.linalg.qr((mixes[: min(real.sum(), count - unseen)] @ centred).T)[0].T
    with_flat = np.vstack([np.full_like(mean, len(mean) ** -0.5), axes])
    return Eigenspace(mean, completed(with_flat, mean.reshape(shape), len(with_flat) + unseen)[1:])
