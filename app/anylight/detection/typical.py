"""Whether a crop holds a face, by how well the average face fits it."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from anylight.arrays import Floats
from anylight.detection.face import Face
from anylight.matching.codes import Band, respond
from anylight.matching.reference import reference

BAND = Band(1)
"""So coarse that all faces look alike."""

POSSIBLE = 6.3
"""Enough for a crop that a detector has accepted."""
LIKELY = 8.2
"""One or two in 100 crops of a landscape get this far."""
SURE = 10.0


class Judged(NamedTuple):
    face: Face
    faceness: float


def judged(face: Face, reach: int) -> Judged:
    return Judged(face, faceness(face.canvas(BAND), reach))


def signs(log: Floats, seed: int = 0) -> Floats:
    """The codes of a log canvas as ±1, (8, side, side)."""
    return np.sign(respond(log, seed))


def faceness(log: Floats, reach: int) -> float:
    """The best fit within `reach` pixels, under any light. Coin tosses have a spread of 1."""
    codes, typical, side = signs(log), reference().typical, BAND.side
    home = (len(log) - side) // 2
    near = slice(home - reach, home + reach + side)
    crops = sliding_window_view(codes[:, near, near], typical.shape[1:])
    return float((crops.reshape(-1, typical[0].size) @ typical.reshape(len(typical), -1).T).max())
