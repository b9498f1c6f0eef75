"""Sequential minimal optimisation, choosing pairs as LIBSVM does (Fan, Chen and Lin 2005).

It is here because scikit-learn and SciPy would add 200 MB for this one call. Tests hold it to them.
"""

import numpy as np
from numba import njit

from anylight.arrays import Array, Floats

_TOLERANCE = 1e-3
_FLAT = 1e-12
_MOST_STEPS = 1_000_000


@njit(cache=True, nogil=True)
def solve_pairs(kernel: Floats, edges: Array, penalty: float) -> tuple[Floats, Floats]:
    """A machine for each two of n classes, whose images lie between `edges` in a kernel (m, m).

    Returns each image's multiplier against each class, (m, n), and the biases, (n, n).
    """
    classes = len(edges) - 1
    multipliers, biases = np.zeros((len(kernel), classes)), np.zeros((classes, classes))
    for first in range(classes):
        own = np.arange(edges[first], edges[first + 1])
        for second in range(first + 1, classes):
            rows = np.concatenate((own, np.arange(edges[second], edges[second + 1])))
            weights, bias = _solve(kernel, rows, len(own), penalty)
            for n, row in enumerate(rows):
                multipliers[row, second if n < len(own) else first] = abs(weights[n])
            biases[first, second], biases[second, first] = bias, -bias
    return multipliers, biases


@njit(cache=True, nogil=True)
def _solve(kernel: Floats, rows: Array, positives: int, penalty: float) -> tuple[Floats, float]:
    """Signed multipliers and the bias. The first `positives` of `rows` are the positive class."""
    weights, floors = np.zeros(len(rows)), np.zeros(len(rows))
    wanted = np.ones(len(rows))  # The bias that would put each image on its margin.
    floors[positives:], wanted[positives:] = -penalty, -1
    for _ in range(_MOST_STEPS):
        rising, highest, lowest = 0, -np.inf, np.inf
        for n in range(len(rows)):
            if weights[n] < floors[n] + penalty and wanted[n] > highest:
                rising, highest = n, wanted[n]
            if weights[n] > floors[n]:
                lowest = min(lowest, wanted[n])
        if highest - lowest < _TOLERANCE:
            break
        up, falling, gain, step = rows[rising], 0, -1.0, 0.0
        for n, row in enumerate(rows):
            gap = highest - wanted[n]
            if weights[n] > floors[n] and gap > 0:
                curvature = max(kernel[up, up] + kernel[row, row] - 2 * kernel[up, row], _FLAT)
                if gap**2 / curvature > gain:
                    falling, gain, step = n, gap**2 / curvature, gap / curvature
        rooms = floors[rising] + penalty - weights[rising], weights[falling] - floors[falling]
        step = min(step, min(rooms))
        weights[rising] += step
        weights[falling] -= step
        for n, row in enumerate(rows):
            wanted[n] -= step * (kernel[up, row] - kernel[rows[falling], row])
    return weights, (highest + lowest) / 2
