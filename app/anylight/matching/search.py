"""Finding the pose at which a probe best fits each of many templates."""

import numpy as np
from numba import njit

from anylight.arrays import Array, Floats
from anylight.matching.bits import differing
from anylight.matching.codes import CELL_BITS, CELLS, COARSE
from anylight.matching.poses import MOVEMENTS

_SHIFT = 4
_SHIFTS = 2 * _SHIFT + 1
_WINDOW = 16
"""Each cell is tried at _WINDOW × _WINDOW places. Every pose is then a sum of those results."""
_TURNS = np.radians([0, -2.5, 2.5, -5, 5])
_GROWTHS = [0, -0.04, 0.04]
_RELUCTANCE = 0.15
"""The share by which a far pose must fit better than staying put, as chance favours the many."""
_NEAR = 2 / COARSE.side


def _tables() -> tuple[Floats, Array, Floats]:
    """Every pose by shape and shift, where each cell's sum starts, and each pose's weight."""
    shapes = np.array([(0, 0, turn, growth) for turn in _TURNS for growth in _GROWTHS])
    places = np.rint(COARSE.side * (MOVEMENTS @ shapes.T)).astype(np.intp) + _WINDOW // 2 - _SHIFT
    places = np.clip(places, 0, _WINDOW - _SHIFTS)
    starts = (places[:, 0] * _WINDOW + places[:, 1]).T
    down, across = np.indices((_SHIFTS, _WINDOW)).reshape(2, -1) - _SHIFT
    poses = shapes[:, None] + np.pad(np.stack([down, across], 1) / COARSE.side, [(0, 0), (0, 2)])
    distance = np.sqrt(np.square(np.einsum("cdp,snp->sncd", MOVEMENTS, poses)).sum(3).mean(2))
    weights = (1 - _RELUCTANCE * np.minimum(distance / _NEAR, 1)) * (across <= _SHIFT)
    return poses.reshape(-1, 4), np.ascontiguousarray(starts), weights.astype(np.float32).ravel()


POSES, _STARTS, _WEIGHTS = _tables()


def search(words: Array, templates: Array) -> Floats:
    """How well coarse `words` fit each of `templates` (n, 2, CELLS) at each of POSES: (n, poses).

    A cell that fits no better than chance counts as nothing, and not as evidence against. So
    shadow and cover cannot pull the pose away.
    """
    return np.asarray(_search(words, templates, COARSE.corners, _STARTS, _WEIGHTS))


def posed(words: Array, poses: Floats) -> Array:
    """The probe's own cells at each of `poses`, to set against templates: (n, 2, CELLS)."""
    moved = np.rint(COARSE.side * np.einsum("cdp,np->dnc", MOVEMENTS, poses)).astype(np.intp)
    rows, columns = COARSE.corners.T[:, None] + moved
    return np.stack([words[rows, columns], words[rows + 2 * COARSE.stride, columns]], axis=1)


@njit(cache=True, nogil=True)
def _search(
    words: Array, templates: Array, corners: Array, starts: Array, weights: Floats
) -> Floats:
    area, span, side = _WINDOW * _WINDOW, _SHIFTS * _WINDOW, len(words)
    # Laid out end to end, each cell's places make one long loop for the vector unit.
    places = np.empty((CELLS, 2, area), np.uint64)
    flat = words.ravel()
    for cell in range(CELLS):
        for half in range(2):
            for row in range(_WINDOW):
                y = corners[cell, 0] + 4 * half + row - _WINDOW // 2
                source = flat[y * side + corners[cell, 1] - _WINDOW // 2 :]
                target = places[cell, half, row * _WINDOW :]
                for column in range(_WINDOW):
                    target[column] = source[column]

    fits = np.empty((len(templates), len(weights)), np.float32)
    votes = np.zeros((CELLS, area + _WINDOW), np.uint16)
    total = np.empty(span, np.uint16)
    for n in range(len(templates)):
        for cell in range(CELLS):
            first, second = templates[n, 0, cell], templates[n, 1, cell]
            upper, lower, vote = places[cell, 0], places[cell, 1], votes[cell]
            for at in range(area):
                vote[at] = differing(first, upper[at]) + differing(second, lower[at])
            for at in range(area):
                lead = np.uint16(max(np.int16(CELL_BITS // 2 - np.int16(vote[at])), np.int16(0)))
                vote[at] = np.uint16(lead * lead) >> np.uint16(3)
        for shape in range(len(starts)):
            total[:] = 0
            for cell in range(CELLS):
                vote = votes[cell, starts[shape, cell] :]
                for at in range(span):
                    total[at] += vote[at]
            fit, weight = fits[n, shape * span :], weights[shape * span :]
            for at in range(span):
                fit[at] = total[at] * weight[at]
    return fits
