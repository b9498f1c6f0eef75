"""One byte a pixel that says how brightness bends there, whatever the light's strength.

Light multiplies a surface's brightness by a smooth field. After a logarithm that field is added,
and filters that ignore constants and ramps remove it. Keeping only each filter's sign removes
what is left of the contrast, and gives every pixel the same vote.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numba import njit

from anylight.arrays import Array, Floats

GRID = 8
CELLS = GRID * GRID
"""The crop is cut into GRID × GRID cells. Each keeps 4 × 4 bytes, as two 64-bit words."""
CELL_BITS = 128
MARGIN = 3 / 16
"""How much is coded around the crop on each side, as a share of its size."""

_REACH = 3
_TAPS = 2 * _REACH + 1
_WAVELENGTH, _SPREAD = 4.0, 1.5
_ORIENTATIONS = 4
_DARK = 0.5
_DITHER = 1e-3


@dataclass(frozen=True)
class Band:
    """A level of detail. A cell's bytes are `stride` pixels apart."""

    stride: int

    @property
    def side(self) -> int:
        return 4 * GRID * self.stride

    @property
    def corners(self) -> Array:
        """The row and column of each cell's first byte on the canvas, (CELLS, 2)."""
        return _corners(self.stride, round(MARGIN * self.side))


COARSE, FINE = BANDS = Band(2), Band(3)


def logarithm(grey: Floats) -> Floats:
    return np.asarray(cv2.log(grey + np.float32(_DARK)))


def respond(log: Floats, seed: int) -> Floats:
    """The eight filters' responses to a square log image: (8, side, side).

    A flat region has no sign, so faint noise gives it one. Two images that are to be compared
    take different seeds: their flat regions then agree by chance alone.
    """
    dithered = log + _dither(len(log), seed)
    padded = cv2.copyMakeBorder(dithered, _REACH, _REACH, _REACH, _REACH, cv2.BORDER_REFLECT)
    return np.asarray(_convolve(np.asarray(padded), _filters()))


def encode(responses: Floats, band: Band) -> Array:
    """At every pixel, the word for the half cell that starts there: uint64, (side, side)."""
    return np.asarray(_words(responses, band.stride))


def template(words: Array, band: Band, shift: tuple[int, int] = (0, 0)) -> Array:
    """The cells of a face, `shift` pixels down and across from home: uint64, (2, CELLS)."""
    rows, columns = (band.corners + shift).T
    return np.stack([words[rows, columns], words[rows + 2 * band.stride, columns]])


@cache
def _corners(stride: int, margin: int) -> Array:
    cells = np.indices((GRID, GRID)).reshape(2, CELLS).T
    return np.ascontiguousarray(margin + stride // 2 + 4 * stride * cells)


@cache
def _dither(side: int, seed: int) -> Floats:
    # RandomState's stream is frozen, so stored codes stay the same under every NumPy.
    return (_DITHER * np.random.RandomState(seed).standard_normal((side, side))).astype(np.float32)


@cache
def _filters() -> Floats:
    """Even and odd Gabor filters, blind to constants and ramps: (8, _TAPS, _TAPS)."""
    down, across = np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1]
    window = np.exp(-(down**2 + across**2) / (2 * _SPREAD**2))
    filters = []
    for angle in np.pi * np.arange(_ORIENTATIONS) / _ORIENTATIONS:
        along = across * np.cos(angle) + down * np.sin(angle)
        phase = 2 * np.pi * along / _WAVELENGTH
        for wave, ignored in (np.cos(phase), np.ones_like(along)), (np.sin(phase), along):
            share = (window * wave * ignored).sum() / (window * ignored**2).sum()
            kernel = window * (wave - share * ignored)
            filters.append(kernel / np.linalg.norm(kernel))
    return np.array(filters, np.float32)


@njit(cache=True, nogil=True, fastmath={"contract"})
def _convolve(padded: Floats, filters: Floats) -> Floats:
    side = len(padded) - 2 * _REACH
    responses = np.zeros((len(filters), side, side), np.float32)
    for y in range(side):
        for f in range(len(filters)):
            out = responses[f, y]
            for row in range(_TAPS):
                a, b, c, d, e, g, h = filters[f, row]
                p = padded[y + row]
                for x in range(side):
                    out[x] += (a * p[x] + b * p[x + 1] + c * p[x + 2] + d * p[x + 3]) + (
                        e * p[x + 4] + g * p[x + 5] + h * p[x + 6]
                    )
    return responses


@njit(cache=True, nogil=True)
def _words(responses: Floats, stride: int) -> Array:
    side = responses.shape[1]
    signs = np.zeros(side * (side + stride + 1), np.uint8)
    for bit in range(len(responses)):
        response = responses[bit].ravel()
        for at in range(side * side):
            signs[at] |= np.uint8(response[at] > 0) << bit
    words = np.zeros(side * side, np.uint64)
    for byte in range(8):
        source = signs[stride * (byte // 4 * side + byte % 4) :]
        for at in range(side * side):
            words[at] |= np.uint64(source[at]) << np.uint64(8 * byte)
    return words.reshape(side, side)
