"""Where one face lies on another: a shift, a turn and a scale.

A transform is (down, across, turn, growth). Shifts are shares of the crop, and the last two are the
sine and cosine parts of a similarity, less the identity. So the movement of every cell is linear
in the transform, and the zero transform leaves a face alone.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np
from numba import njit

from anylight.arrays import Array, Floats
from anylight.matching.codes import CELLS, GRID

ASPECT = 7 / 8
"""A face's crop is this much narrower than it is tall."""
WINDOW = 16
"""A search tries each cell at WINDOW × WINDOW places. Every transform is a sum of those results."""

_SHIFT = 4
_SHIFTS = 2 * _SHIFT + 1
_SPAN = _SHIFTS * WINDOW
_NEAR = 2


def _movements() -> Floats:
    down, across = (np.indices((GRID, GRID)).reshape(2, CELLS) + 0.5) / GRID - 0.5
    one, zero = np.ones(CELLS), np.zeros(CELLS)
    parts = [[one, zero, ASPECT * across, down], [zero, one, -down / ASPECT, across]]
    return np.ascontiguousarray(np.transpose(parts, (2, 0, 1)))


MOVEMENTS = _movements()
"""`MOVEMENTS @ transform` is how far each cell moves down and across: (CELLS, 2)."""


def warp_of(transform: Floats) -> Floats:
    """The 3×3 matrix that takes a template's points (x, y) to the probe's, in the unit square."""
    down, across, turn, growth = transform
    warp = np.array(
        [[1 + growth, -turn / ASPECT, across], [ASPECT * turn, 1 + growth, down], [0, 0, 1]]
    )
    warp[:2, 2] += 0.5 - 0.5 * warp[:2, :2].sum(axis=1)
    return warp


def distance(transforms: Floats) -> Floats:
    """How far a transform (..., 4) moves the cells, as a root mean square share of the crop."""
    moved = np.tensordot(transforms, MOVEMENTS, (-1, -1))
    return np.asarray(np.sqrt(np.square(moved).sum(axis=-1).mean(axis=-1)))


@dataclass(frozen=True, eq=False)
class TransformGrid:
    """Every combination of some turns and growths with shifts of up to 4 pixels."""

    transforms: Floats
    starts: Array
    """For each turn and growth, where each cell's shifts begin in its window."""
    weights: Floats
    """Multiply each transform's fit by this before choosing."""

    @classmethod
    def of(
        cls, side: int, degrees: Iterable[float], growths: Iterable[float], reluctance: float
    ) -> TransformGrid:
        """Chance favours the many, so a far transform must beat staying put by `reluctance`."""
        shapes = np.array([(0, 0, np.radians(d), g) for d, g in product(degrees, growths)])
        places = np.rint(side * (MOVEMENTS @ shapes.T)).astype(np.intp) + WINDOW // 2 - _SHIFT
        places = np.clip(places, 0, WINDOW - _SHIFTS)
        down, across = np.indices((_SHIFTS, WINDOW)).reshape(2, -1) - _SHIFT
        transforms = shapes[:, None] + np.stack([down, across, 0 * down, 0 * down], axis=1) / side
        weights = 1 - reluctance * np.minimum(side * distance(transforms) / _NEAR, 1)
        return cls(
            transforms.reshape(-1, 4),
            np.ascontiguousarray((places[:, 0] * WINDOW + places[:, 1]).T),
            # Rows are WINDOW long for speed, and their ends are no transforms.
            (weights * (across <= _SHIFT)).astype(np.float32).ravel(),
        )


@njit(cache=True, nogil=True)
def add_transforms(votes: Array, starts: Array, totals: Array) -> None:
    """Add to each transform's total its cells' `votes`: (CELLS, a window and one spare row)."""
    for shape in range(len(starts)):
        total = totals[shape * _SPAN :]
        for cell in range(0, CELLS, 4):
            a, b = votes[cell, starts[shape, cell] :], votes[cell + 1, starts[shape, cell + 1] :]
            c = votes[cell + 2, starts[shape, cell + 2] :]
            d = votes[cell + 3, starts[shape, cell + 3] :]
            for at in range(_SPAN):
                total[at] += a[at] + b[at] + c[at] + d[at]
