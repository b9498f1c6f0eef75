"""A quick look at thousands of templates, at a few poses."""

import numpy as np
from numba import njit

from anylight.arrays import Array, Floats
from anylight.matching.bits import differing
from anylight.matching.codes import CELL_BITS, CELLS


@njit(cache=True, nogil=True)
def scan(posed: Array, templates: Array) -> Floats:
    """Each of `templates` (n, 2, CELLS) by its best fit to the probe's `posed` (m, 2, CELLS)."""
    fits = np.empty(len(templates), np.float32)
    for n in range(len(templates)):
        best = 0
        for m in range(len(posed)):
            fit = 0
            for cell in range(CELLS):
                wrong = differing(templates[n, 0, cell], posed[m, 0, cell])
                wrong += differing(templates[n, 1, cell], posed[m, 1, cell])
                lead = np.uint32(max(np.int32(CELL_BITS // 2 - wrong), np.int32(0)))
                fit += np.int64(np.uint64(lead) * np.uint64(lead))
            best = max(best, fit)
        fits[n] = best
    return fits
