"""The eigenspace of all of a part's images, fitted on small copies and drawn at any size."""

from dataclasses import dataclass

import numpy as np

from anylight.arrays import Array, Floats, Mask, Shape
from anylight.inspection.backdrop import part_in
from anylight.photometry.eigenspace import Eigenspace
from anylight.photometry.normalising import normalised
from anylight.photometry.residue import project_around, project_robustly
from anylight.photometry.trust import trust_in

PIXELS = 64 * 64
"""As in the paper. A few coefficients need no more."""
LEVELS = 256
"""Full-size images are kept in 16 bits, with this many steps to a grey level."""
_STRICT_ROUNDS = 2
_DOUBT = 0.2
_STRAY = 3
"""Times the mean residue."""
_LEAST_SPREAD = 0.01
"""Along a weaker axis the images differ by little more than their grain."""


@dataclass(frozen=True, eq=False)
class Fit:
    weights: Floats
    """The mix of the enrolled images that is the projection, in the image's own grey scale."""
    coefficients: Floats
    noise: Mask
    iterations: int


@dataclass(frozen=True, eq=False)
class Span:
    """The paper keeps three axes. The further ones hold the highlights and the cast shadows."""

    space: Eigenspace
    mixes: Floats
    """(1 + k, m): the mean and each axis, as a mix of the images."""
    doubts: Floats
    """For each axis: how far its coefficient is held back, for each unit of unexplained energy."""
    part: Floats
    """(D,), from `part_in`."""

    @classmethod
    def of(cls, images: Floats, rigid: bool) -> Span:
        """From small images (m, rows, columns).

        A face is not `rigid`. Its weak axes are its small movements, and would fit anything.
        """
        flat = images.reshape(len(images), -1).astype(np.float64) + 1e-6
        points, trust = normalised(flat), trust_in(flat)
        to_mean = trust / trust.sum()
        mean = to_mean @ points
        centred = points - mean
        energies, directions = np.linalg.eigh(centred @ centred.T)
        real = np.flatnonzero(energies > _LEAST_SPREAD**2 * (mean @ mean))[::-1]
        to_axes = (directions[:, real] / np.sqrt(energies[real])).T @ (np.eye(len(flat)) - to_mean)
        space = Eigenspace(mean.astype(np.float32), (to_axes @ points).astype(np.float32))
        part = part_in(images.mean(axis=0)).ravel()
        doubts = (0 if rigid else _DOUBT) * len(flat) / energies[real]
        return cls(space, np.vstack([to_mean, to_axes]) / flat.sum(axis=1), doubts, part)

    def fit(self, image: Floats) -> Fit:
        """The paper's iterated projection, of one small image."""
        shape: Shape = image.shape
        point = normalised(image.ravel())
        found, iterations = project_robustly(point, self.space, shape)
        noise = found.noise
        # So many axes would bend towards a faint stain, so it is left out of the last rounds.
        for _ in range(_STRICT_ROUNDS):
            residues = np.abs(point / (1 - found.noise_rate) - found.image)
            weights = np.maximum(found.image, 0) * self.part * ~noise
            typical = residues @ weights / (weights.sum() + 1e-12)
            found = project_around(point, self.space, noise | (residues > _STRAY * typical))
        unexplained = float(np.square(found.cleaned - found.image).sum())
        coefficients = found.coefficients / (1 + self.doubts * unexplained)
        to_grey = image.sum() * (1 - found.noise_rate)
        weights = to_grey * np.append(1, coefficients) @ self.mixes
        return Fit(weights.astype(np.float32), coefficients, noise.reshape(shape), iterations)


def mixed(weights: Floats, images: Array) -> Floats:
    """A mix of full-size images, in grey levels. What would be negative is attached shadow."""
    total = np.einsum("m,mij->ij", (weights / LEVELS).astype(np.float32), images)
    return np.asarray(np.maximum(total, 0, out=total))
