"""Sharpening a transform to a fraction of a pixel."""

import numpy as np
from numba import njit

from anylight.arrays import Array, Floats
from anylight.matching.codes import CELLS, FINE
from anylight.matching.elastic import REACH, WIDTH, neighbourhoods
from anylight.matching.transforms import MOVEMENTS, distance

_STILL = 0.6 / 64
"""A movement below this share of the crop is more often a shading edge than a moved face."""
_STEPS = np.array([1, 1, 2.5, 2.5]) / FINE.side


def refine(words: Array, templates: Array, transform: Floats) -> Floats:
    """The best transform near `transform` of fine `words` on one face's `templates`."""
    leads, moved = neighbourhoods(words, FINE, templates[None], transform[None])
    fits = leads[0].reshape(CELLS, -1, WIDTH).astype(np.float32)
    found: Floats = _climb(fits, FINE.side * MOVEMENTS, REACH - moved[0], transform, _STEPS)
    return np.zeros(4) if distance(found) < _STILL else found


@njit(cache=True, nogil=True)
def _climb(fits: Floats, movements: Floats, homes: Array, start: Floats, steps: Floats) -> Floats:
    transform = start.copy()
    best = _fit(fits, movements, homes, transform)
    for stride in (0.8, 0.4, 0.4, 0.2, 0.1):
        for part in range(len(transform)):
            for step in (stride * steps[part], -stride * steps[part]):
                while True:
                    transform[part] += step
                    fit = _fit(fits, movements, homes, transform)
                    if fit <= best:
                        transform[part] -= step
                        break
                    best = fit
    return transform


@njit(cache=True, nogil=True, fastmath=True)
def _fit(fits: Floats, movements: Floats, homes: Array, transform: Floats) -> float:
    """The sum of squared leads, each read between pixels from its cell's neighbourhood."""
    total = 0.0
    for cell in range(CELLS):
        y, x = float(homes[cell, 0]), float(homes[cell, 1])
        for part in range(len(transform)):
            y += movements[cell, 0, part] * transform[part]
            x += movements[cell, 1, part] * transform[part]
        if 1 <= y < fits.shape[1] - 2 and 1 <= x < fits.shape[1] - 2:
            row, column = int(y), int(x)
            down, across = _cubic(y - row), _cubic(x - column)
            lead = 0.0
            for i in range(4):
                for j in range(4):
                    lead += down[i] * across[j] * fits[cell, row + i - 1, column + j - 1]
            total += max(lead, 0.0) ** 2
    return total


@njit(inline="always")
def _cubic(t: float) -> tuple[float, float, float, float]:
    """B-spline weights. Unlike an interpolating kernel's, they do not favour whole pixels."""
    s = 1 - t
    return s**3 / 6, 2 / 3 - t * t * (1 + s) / 2, 2 / 3 - s * s * (1 + t) / 2, t**3 / 6
