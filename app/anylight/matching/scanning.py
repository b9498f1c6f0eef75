"""A quick look at thousands of templates, through a quarter of their bytes."""

import numpy as np
from numba import njit

from anylight.arrays import Array, Floats
from anylight.matching.bits import differing
from anylight.matching.codes import CELL_BITS, CELLS, GRID


def sketches(templates: Array) -> Array:
    """Every other byte each way of `templates` (n, 2, CELLS), in cells twice as wide.

    The result is (2, CELLS / 4, n): one face follows another, which suits vector units.
    """
    count, half = len(templates), GRID // 2
    cells = np.ascontiguousarray(templates, "<u8").view(np.uint8)
    kept = cells.reshape(count, 2, half, 2, half, 2, 8)[..., 4::2].transpose(1, 2, 4, 0, 3, 5, 6)
    return np.ascontiguousarray(kept).reshape(2, CELLS // 4, 8 * count).view(np.uint64)


@njit(cache=True, nogil=True)
def scan(transformed: Array, enrolled: Array) -> Floats:
    """Each of the `enrolled` sketches by its best fit to a probe's `transformed` ones."""
    count = enrolled.shape[2]
    best, fits = np.zeros(count, np.float32), np.empty(count, np.uint16)
    wrong = np.empty(count, np.int16)
    for transform in range(transformed.shape[2]):
        fits[:] = 0
        for cell in range(transformed.shape[1]):
            first, second = transformed[0, cell, transform], transformed[1, cell, transform]
            upper, lower = enrolled[0, cell], enrolled[1, cell]
            for n in range(count):
                wrong[n] = differing(first, upper[n]) + differing(second, lower[n])
            for n in range(count):
                lead = np.uint16(max(np.int16(CELL_BITS // 2 - wrong[n]), np.int16(0)))
                fits[n] += np.uint16(lead * lead) >> np.uint16(1)
        for n in range(count):
            best[n] = max(best[n], np.float32(fits[n]))
    return best
