"""Finding the transform at which a probe best fits each of many templates."""

import numpy as np
from numba import njit

from anylight.arrays import Array, Floats
from anylight.matching.bits import differing
from anylight.matching.codes import CELL_BITS, CELLS, COARSE
from anylight.matching.transforms import MOVEMENTS, WINDOW, TransformGrid, add_transforms

_GRID = TransformGrid.of(COARSE.side, (0, -2.5, 2.5, -5, 5), (0, -0.04, 0.04, -0.08, 0.08), 0.15)
TRANSFORMS = _GRID.transforms


def search(words: Array, templates: Array) -> Floats:
    """How well coarse `words` fit each of `templates` (n, 2, CELLS) at each of TRANSFORMS.

    A cell that fits no better than chance counts as nothing, and not as evidence against. So
    shadow and cover cannot pull the transform away.
    """
    return np.asarray(_search(words, templates, COARSE.corners, _GRID.starts, _GRID.weights))


def transformed(words: Array, transforms: Floats) -> Array:
    """The probe's own cells at each of `transforms`, to set against templates: (n, 2, CELLS)."""
    moved = np.rint(COARSE.side * np.einsum("cdp,np->dnc", MOVEMENTS, transforms)).astype(np.intp)
    rows, columns = COARSE.corners.T[:, None] + moved
    return np.stack([words[rows, columns], words[rows + 2 * COARSE.stride, columns]], axis=1)


@njit(cache=True, nogil=True)
def _search(
    words: Array, templates: Array, corners: Array, starts: Array, weights: Floats
) -> Floats:
    area, side = WINDOW * WINDOW, len(words)
    # Laid out end to end, each cell's places make one long loop for the vector unit.
    places = np.empty((CELLS, 2, area), np.uint64)
    flat = words.ravel()
    for cell in range(CELLS):
        for half in range(2):
            for row in range(WINDOW):
                y = corners[cell, 0] + 4 * half + row - WINDOW // 2
                source = flat[y * side + corners[cell, 1] - WINDOW // 2 :]
                target = places[cell, half, row * WINDOW :]
                for column in range(WINDOW):
                    target[column] = source[column]

    fits = np.empty((len(templates), len(weights)), np.float32)
    votes = np.zeros((CELLS, area + WINDOW), np.uint16)
    totals = np.empty(len(weights), np.uint16)
    for n in range(len(templates)):
        for cell in range(CELLS):
            first, second = templates[n, 0, cell], templates[n, 1, cell]
            upper, lower, vote = places[cell, 0], places[cell, 1], votes[cell]
            for at in range(area):
                vote[at] = differing(first, upper[at]) + differing(second, lower[at])
            for at in range(area):
                lead = np.uint16(max(np.int16(CELL_BITS // 2 - np.int16(vote[at])), np.int16(0)))
                vote[at] = np.uint16(lead * lead) >> np.uint16(3)
        totals[:] = 0
        add_transforms(votes, starts, totals)
        for transform in range(len(weights)):
            fits[n, transform] = totals[transform] * weights[transform]
    return fits
