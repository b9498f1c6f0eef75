"""Where highlights and the edges of shadows wander as the light moves.

No mix of images can put a highlight between two places. So each enrolled image is projected onto
the others, and wherever that misses, a new light near its own is allowed to miss too.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from anylight.arrays import Array, Floats, Shape
from anylight.inspection.backdrop import dark_backdrop, part_in, usual_grey
from anylight.inspection.grids import resized, within
from anylight.inspection.span import LEVELS, Span, mixed
from anylight.photometry.normalising import normalised

_CELLS = 11_000
_SWELL = (11, 11)


@dataclass(frozen=True, eq=False)
class Leeway:
    """Residues are shares of the usual grey, on a grid of cells."""

    looks: Floats
    """(n, D): each enrolled image, small and normalised."""
    energies: Floats
    """(n, 2, rows, columns): the square of each image's `cell_residues` when it was left out."""
    backdrop: Floats
    """From `dark_backdrop`. The part's shadow may fall anywhere on it."""
    part: Floats
    """From `part_in`."""
    guessed: bool
    """Whether generic shading stands in for lights, so that the residues foretell little."""

    @classmethod
    def of(cls, images: Array, small: Floats, shown: int, rigid: bool) -> Leeway:
        """The first `shown` of `images` were enrolled, and any others are generic shading."""
        grid = grid_of(images.shape[1:])
        mean = resized(mixed(np.full(len(images), 1 / len(images)), images), grid)
        part = part_in(mean)
        residues = np.zeros((shown, 2, *grid), np.float32)
        for left_out in range(shown if shown > 1 else 0):
            others = np.arange(len(small)) != left_out
            weights = np.zeros(len(small), np.float32)
            weights[others] = Span.of(small[others], rigid).fit(small[left_out]).weights
            projection = mixed(weights, images)
            residue = images[left_out] / np.float32(LEVELS) - projection
            change = resized(residue, grid)
            residues[left_out] = cell_residues(sharp(residue, change), change)
            residues[left_out] /= usual_grey(resized(projection, grid) * part)
        return cls(
            normalised(small[:shown].reshape(shown, -1)),
            residues**2,
            dark_backdrop(mean),
            part,
            shown < len(images),
        )

    def under(self, light: Floats) -> Floats:
        """The residues (2, rows, columns) to expect where the small projection is `light`."""
        distances = np.linalg.norm(self.looks - normalised(light.ravel()), axis=1) + 1e-9
        weights = (distances.mean() / (distances + 0.2 * distances.mean())) ** 2
        return np.sqrt(np.tensordot(weights / weights.sum(), self.energies, 1))


def grid_of(shape: Shape) -> Shape:
    return within(shape, min(_CELLS, shape[0] * shape[1] / 4))


def sharp(residue: Floats, change: Floats) -> Floats:
    """Its size, less the grain of single pixels and less the slow swell of a broad highlight.

    `change` is the residue's mean in each cell.
    """
    swell = resized(cv2.blur(change, _SWELL), residue.shape)
    return np.abs(cv2.GaussianBlur(residue, (3, 3), 0) - swell)


def cell_residues(sharp_residue: Floats, change: Floats) -> Floats:
    """The largest sharp residue in each cell, and the size of `change`, each cell's mean one."""
    cell = -(-np.array(sharp_residue.shape) // change.shape)
    spread = cv2.dilate(sharp_residue, np.ones(cell, np.uint8))
    largest = cv2.resize(spread, change.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    return np.stack([largest, np.abs(change)])
