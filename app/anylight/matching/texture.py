"""What each cell of one picture is like by itself, and where that is unlike bare skin."""

import cv2
import numpy as np
from numba import njit

from anylight.arrays import Array, Floats
from anylight.matching.bits import differing
from anylight.matching.codes import CELL_BITS, CELLS, COARSE, FINE, GRID, MARGIN, Band

CONTRAST, STRIPES, SMOOTHNESS, REPEATS, FINE_REPEATS, BRIGHTNESS = range(6)
"""The rows of a texture."""
ANOMALIES = ("edged", "harsh", "faint", "striped", "smooth", "grainy", "repeating")

_NEAR = np.array([(0, 3), (3, 0), (2, 2), (2, -2)])
"""Far enough that skin no longer agrees with itself."""
_FAR = np.array(
    [(y, x) for y in range(9) for x in range(-8, 9) if np.hypot(y, x) > 4 and (y, x) > (0, 0)]
)
_INSIDE = slice(round(MARGIN * COARSE.side), -round(MARGIN * COARSE.side))


def texture_of(log: Floats, responses: Floats, words: Array) -> Floats:
    """From a coarse log canvas, its responses and its words: (6, CELLS).

    Contrast and brightness are logarithms. Stripes and smoothness are how far the codes agree with
    themselves a few pixels away: in the best direction, and on average. Repeats are the same
    further away, at the one shift that suits the whole picture.
    """
    inside = responses[:, _INSIDE, _INSIDE]
    power = _by_cell(np.einsum("fyx,fyx->yx", inside, inside))
    itself = _self_agreement(words, COARSE.corners, 2 * COARSE.stride, _NEAR)
    repeats = _repeats(words, COARSE), np.zeros(CELLS)
    contrast = np.log(power + 1e-4) / 2
    brightness = np.log(_by_cell(np.exp(log[_INSIDE, _INSIDE])))
    return np.array(
        [contrast, itself.max(axis=0), itself.mean(axis=0), *repeats, brightness], np.float32
    )


def with_fine_repeats(texture: Floats, fine: Array) -> Floats:
    whole = texture.copy()
    whole[FINE_REPEATS] = _repeats(fine, FINE)
    return whole


@njit(cache=True, nogil=True)
def _self_agreement(words: Array, corners: Array, half: int, shifts: Array) -> Floats:
    """Each cell's share of agreeing bits less a half, at each shift: (shifts, CELLS)."""
    shares = np.empty((len(shifts), CELLS), np.float32)
    for n in range(len(shifts)):
        down, across = shifts[n]
        for cell in range(CELLS):
            top, x = corners[cell]
            wrong = 0
            for y in top, top + half:
                wrong += differing(words[y, x], words[y + down, x + across])
            shares[n, cell] = 0.5 - wrong / CELL_BITS
    return shares


def _repeats(words: Array, band: Band) -> Floats:
    afar = _self_agreement(words, band.corners, 2 * band.stride, _FAR)
    return np.asarray(afar[afar.sum(axis=1).argmax()])


def _by_cell(values: Floats) -> Floats:
    return np.asarray(cv2.resize(values, (GRID, GRID), interpolation=cv2.INTER_AREA).ravel())


def anomalies(textures: Floats, usual_contrast: Floats) -> Floats:
    """How far each cell is past what a face shows, in each of ANOMALIES: (..., 7, CELLS).

    Frames and stickers have edges where a face has none. Blur leaves it faint and smooth. Bands
    are stripes, a dirty lens is grain, and a mesh repeats.
    """
    flat = textures.astype(np.float32, order="C").reshape(-1, *textures.shape[-2:])
    excesses: Floats = _excesses(flat, usual_contrast.astype(np.float32))
    return excesses.reshape(*textures.shape[:-2], len(ANOMALIES), CELLS)


@njit(cache=True, nogil=True)
def _excesses(textures: Floats, usual_contrast: Floats) -> Floats:
    excesses = np.empty((len(textures), len(ANOMALIES), CELLS), np.float32)
    for n, texture in enumerate(textures):
        contrast = texture[CONTRAST] - usual_contrast
        middle = np.median(contrast)
        for cell in range(CELLS):
            smoothness = texture[SMOOTHNESS, cell]
            kinds = (
                min(contrast[cell] - middle - 0.4, 1.5),
                min(contrast[cell] - 0.3, 1.5),
                min(-contrast[cell] - 0.9, 1.0),
                min(5 * (texture[STRIPES, cell] - 0.12), 1.0),
                min(5 * (smoothness - 0.03), 1.0),
                min(10 * (-smoothness - 0.02), 1.0),
                min(5 * (texture[REPEATS, cell] - 0.1), 1.0),
            )
            for kind, excess in enumerate(kinds):
                excesses[n, kind, cell] = max(excess, 0)
    return excesses
