"""Signs that something faint lies over both of two pictures: a pattern, a veil, a reflection.

It raises many cells a little, as the same person would. But eyes, nose and mouth drown it while
cheeks show it, so the plain cells agree and the bold ones do not. Each sign runs from 0 to 1.
"""

import numpy as np
from numba import njit

from anylight.arrays import Array, Floats
from anylight.matching.texture import CONTRAST, FINE_REPEATS, REPEATS

_BOLD, _PLAIN = 15, 24
"""Numbers of cells."""


def overlay(fits: Floats, textures: Floats, from_edges: Floats, usual_contrast: Floats) -> Floats:
    """For each of n enrolled pictures.

    `fits` (n, CELLS) are z-scores, `textures` the probe's and then theirs, and `from_edges` the
    share of each score that comes from edges where a face has none.
    """
    probe, usual_order = textures[0], usual_contrast.argsort()
    orders = np.minimum(probe[CONTRAST], textures[1:, CONTRAST]).argsort(axis=1)
    pairs = zip(fits.astype(np.float32), textures[1:], from_edges.tolist(), orders, strict=True)
    return np.array([_overlay(probe, *pair, usual_order) for pair in pairs])


@njit(cache=True, nogil=True)
def _overlay(
    probe: Floats, fits: Floats, enrolled: Floats, edges: float, order: Array, usual_order: Array
) -> float:
    # An overlay gives both the same contrast on the cheeks. A shadow or a cover does not.
    apart = 0.0
    for cell in usual_order[:_PLAIN]:
        apart += abs(probe[CONTRAST, cell] - enrolled[CONTRAST, cell]) / _PLAIN
    bold, plain = _fit(fits, order[-_BOLD:]), _fit(fits, order[:_PLAIN])
    faint = _ramp(bold, 0.95, 0.65) * _ramp(plain - bold, 0.4, 0.8)
    # An overlay with edges makes bold cells of its own, so the average face says which count.
    bold, plain = _fit(fits, usual_order[-_BOLD:]), _fit(fits, usual_order[:_PLAIN])
    edged = _ramp(edges, 0.12, 0.18) * _ramp(bold, 1.4, 1.0) * _ramp(plain - bold, 0.05, 0.3)
    in_view = _ramp(apart, 0.54, 0.44)
    return max(in_view * max(faint, edged), min(patterned(probe), patterned(enrolled)))


@njit(cache=True, nogil=True)
def patterned(texture: Floats) -> float:
    """Whether a picture repeats itself all over."""
    return _ramp(max(texture[REPEATS].mean(), texture[FINE_REPEATS].mean()), 0.072, 0.092)


@njit(inline="always")
def _fit(fits: Floats, cells: Array) -> float:
    total = 0.0
    for cell in cells:
        total += min(max(fits[cell], -2.0), 3.5)
    return total / len(cells)


@njit(inline="always")
def _ramp(value: float, none: float, full: float) -> float:
    return min(max((value - none) / (full - none), 0.0), 1.0)
