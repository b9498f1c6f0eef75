"""Where a registered probe agrees with one person, more finely than cell by cell."""

import cv2
import numpy as np

from anylight.arrays import Array, Floats
from anylight.matching.codes import BANDS, CELLS, GRID, Band, template
from anylight.matching.fitting import Codes

_POINTS = 4 * GRID
_SPREAD = 1.4
"""In points. A single byte agrees by chance too often, so it is pooled with its neighbours."""
_NUDGES = [(down, across) for down in (0, -1, 1) for across in (0, -1, 1)]


def agreement_map(codes: Codes, templates: Array) -> Floats:
    """The share of agreeing bits less a half, around each coded point of the crop: (32, 32).

    As in scoring, each place takes the look and the small movement that suit it best.
    """
    bands = zip((codes.coarse, codes.fine), templates, BANDS, strict=True)
    return np.asarray(np.mean([_in_band(*band) for band in bands], axis=0))


def _in_band(words: Array, templates: Array, band: Band) -> Floats:
    nudged = np.stack([template(words, band, nudge) for nudge in _NUDGES])
    wrong = np.bitwise_count(_points(nudged[:, None] ^ templates)).astype(np.float32)
    return np.asarray(0.5 - cv2.GaussianBlur(wrong, (0, 0), _SPREAD).min(axis=2) / 8)


def _points(templates: Array) -> Array:
    """Templates (..., 2, CELLS) as their bytes, laid out as on the face: (32, 32, n)."""
    cells = np.ascontiguousarray(templates, "<u8").reshape(-1, 2, CELLS).view(np.uint8)
    by_part = cells.reshape(-1, 2, GRID, GRID, 2, 4)
    return by_part.transpose(2, 1, 4, 3, 5, 0).reshape(_POINTS, _POINTS, -1)
