"""Telling a subject that agrees from a backdrop that does, in a picture that is no face crop.

All cells that plainly show something must agree. A face within the picture needs more, since every
head has much the same outline.
"""

import numpy as np

from anylight.arrays import Floats, Mask
from anylight.matching.codes import GRID
from anylight.matching.texture import BRIGHTNESS, CONTRAST

_EDGE = np.pad(np.zeros((GRID - 2, GRID - 2), bool), 1, constant_values=True).ravel()
_PLAIN_CONTRAST = -1.5
_LIT_SHARE, _LIT_GREY = 0.2, 10
_FEW_CELLS = 4
_A_BACKDROP = 6
"""Fewer cells at the edge than this are the subject's own."""
_AGREES = 0.16
_CONTRADICTS = 0.1
_SAME_FACE = 0.26
_NEARLY_AS_WELL, _AS_WELL = 0.75, 0.93
"""The share of the backdrop's agreement that a face needs: a large one, and one of a few cells."""


def subject_agrees(cells: Floats, probe: Floats, enrolled: Floats, face: Floats) -> bool:
    """From each cell's agreement, the two textures, and each cell's share of an enrolled face."""
    expected, seen = _showing(enrolled), _showing(probe)
    if expected.any() and (not seen.any() or np.median(cells[expected]) < _AGREES):
        return False
    edge, inside = cells[(expected | seen) & _EDGE], np.sort(cells[(expected | seen) & ~_EDGE])
    if len(edge) < _A_BACKDROP:
        return True
    if face.any():
        least = (_NEARLY_AS_WELL if face.sum() >= _FEW_CELLS else _AS_WELL) * np.median(edge)
        return bool(np.average(cells, weights=face**2) >= np.maximum(least, _SAME_FACE))
    return len(inside) < _FEW_CELLS or bool(inside[:_FEW_CELLS].mean() >= _CONTRADICTS)


def coverage(left: float, top: float, right: float, bottom: float) -> Floats:
    """Each cell's share of a rectangle that is given in shares of the picture: (CELLS,)."""
    lines = np.linspace(0, 1, GRID + 1)
    down, across = (
        GRID * np.diff(np.clip(lines, *ends)) for ends in ((top, bottom), (left, right))
    )
    return np.outer(down, across).ravel()


def _showing(texture: Floats) -> Mask:
    brightness = np.exp(texture[BRIGHTNESS].astype(np.float32))
    lit = brightness > max(_LIT_SHARE * brightness.max(), _LIT_GREY)
    return np.asarray(lit & (texture[CONTRAST] > _PLAIN_CONTRAST))
