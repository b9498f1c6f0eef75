"""How well each cell fits once the transform is known, held in place and free to give a little."""

import numpy as np
from numba import njit

from anylight.arrays import Array, Floats
from anylight.matching.bits import differing
from anylight.matching.codes import BANDS, CELL_BITS, CELLS, GRID, Band
from anylight.matching.transforms import MOVEMENTS

REACH = 3
WIDTH = 8
"""A cell's neighbourhood is 2 × REACH + 1 rows of this many places, which suits vector units."""
_ROWS = 2 * REACH + 1
_PLACES = _ROWS * WIDTH
_LIGHTS = 5
"""The most that a face has templates for. A fixed count lets them stay in registers."""
_STIFFNESS = 0.012
"""The agreement that a cell and its neighbours must gain for each pixel that they move."""


def _costs() -> tuple[Array, Array]:
    down, across = np.indices((_ROWS, WIDTH)).reshape(2, -1) - REACH
    distance = np.where(across <= REACH, np.hypot(down, across), 99)
    return np.rint(CELL_BITS * _STIFFNESS * 9 * distance).astype(np.int32), distance < 1.5


_COSTS, _HELD = _costs()


def neighbourhoods(
    words: Array, band: Band, templates: Array, transforms: Floats
) -> tuple[Array, Array]:
    """Each cell's lead over chance, in bits, by its best light, at each place near it.

    `templates` is (n, bands, lights, 2, CELLS) and `transforms` (n, 4). Returns the leads
    (n, CELLS, places), and how far the middle place is from home, in pixels (n, CELLS, 2).
    """
    moved = np.rint(transforms @ (band.side * MOVEMENTS.reshape(-1, 4).T)).reshape(-1, CELLS, 2)
    room = band.corners[0, 0] - WIDTH // 2
    moved = moved.clip(-room, room).astype(np.intp)
    return _leads(words, templates, BANDS.index(band), band.corners + moved, 2 * band.stride), moved


def agreement(leads: Array) -> Floats:
    """Each cell's share of agreeing bits less a half, held and then free: (n, 2, CELLS)."""
    return np.asarray(_settle(leads, _COSTS, _HELD))


@njit(cache=True, nogil=True)
def _leads(words: Array, templates: Array, band: int, corners: Array, half: int) -> Array:
    leads = np.empty((len(templates), CELLS, _PLACES), np.int16)
    upper, lower = np.empty(_PLACES, np.uint64), np.empty(_PLACES, np.uint64)
    own = np.empty((_LIGHTS, 2), np.uint64)
    flat, side = words.ravel(), len(words)
    for cell in range(CELLS):
        fetched = -1
        for n in range(len(templates)):
            start = (corners[n, cell, 0] - REACH) * side + corners[n, cell, 1] - REACH
            for row in range(_ROWS if start != fetched else 0):
                above, below = np.uint64(start + row * side), np.uint64(start + (row + half) * side)
                for column in range(WIDTH):
                    upper[row * WIDTH + column] = flat[above + np.uint64(column)]
                    lower[row * WIDTH + column] = flat[below + np.uint64(column)]
            fetched = start
            for light in range(_LIGHTS):
                for word in range(2):
                    own[light, word] = templates[
                        n, band, min(light, templates.shape[2] - 1), word, cell
                    ]
            best = leads[n, cell]
            for at in range(_PLACES):
                fewest = CELL_BITS
                for light in range(_LIGHTS):
                    wrong = differing(own[light, 0], upper[at]) + differing(
                        own[light, 1], lower[at]
                    )
                    fewest = min(fewest, wrong)
                best[at] = CELL_BITS // 2 - fewest
    return leads


@njit(cache=True, nogil=True)
def _settle(leads: Array, costs: Array, held: Array) -> Floats:
    """A free cell goes where it and its neighbours fit best, so it cannot chase noise alone."""
    shares = np.empty((len(leads), 2, CELLS), np.float32)
    line = (GRID + 2) * _PLACES
    padded = np.zeros((GRID + 2) * line, np.int16)
    rows, pooled = np.zeros_like(padded), np.zeros_like(padded)
    whole = np.empty(_PLACES, np.int32)
    for n in range(len(leads)):
        whole[:] = 0
        for cell in range(CELLS):
            target = padded[(cell // GRID + 1) * line + (cell % GRID + 1) * _PLACES :]
            for at in range(_PLACES):
                target[at] = max(leads[n, cell, at], 0)
                whole[at] += target[at]
        _add_neighbours(padded, rows, _PLACES)
        _add_neighbours(rows, pooled, line)
        common = np.argmax((whole - 4 * costs) * held)
        for cell in range(CELLS):
            around = pooled[cell // GRID * line + cell % GRID * _PLACES :]
            best = np.int32(-(2**30))
            for at in range(_PLACES):
                best = max(best, np.int32((around[at] - costs[at]) * 64 + at))
            shares[n, 0, cell] = leads[n, cell, common] / CELL_BITS
            shares[n, 1, cell] = leads[n, cell, best & 63] / CELL_BITS
    return shares


@njit(cache=True, nogil=True)
def _add_neighbours(source: Array, target: Array, step: int) -> None:
    second, third = source[step:], source[2 * step :]
    for at in range(len(third)):
        target[at] = source[at] + second[at] + third[at]
