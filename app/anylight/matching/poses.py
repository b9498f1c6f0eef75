"""Where one face lies on another: a shift, a turn and a scale.

A pose is (down, across, turn, growth). Shifts are shares of the frame, and the last two are the
sine and cosine parts of a similarity, less the identity. So the movement of every cell is linear
in the pose, and the zero pose leaves a face alone.
"""

import numpy as np

from anylight.arrays import Floats
from anylight.matching.codes import CELLS, GRID

ASPECT = 7 / 8
"""A face's frame is this much narrower than it is tall."""


def _movements() -> Floats:
    down, across = (np.indices((GRID, GRID)).reshape(2, CELLS) + 0.5) / GRID - 0.5
    one, zero = np.ones(CELLS), np.zeros(CELLS)
    parts = [[one, zero, ASPECT * across, down], [zero, one, -down / ASPECT, across]]
    return np.ascontiguousarray(np.transpose(parts, (2, 0, 1)))


MOVEMENTS = _movements()
"""`MOVEMENTS @ pose` is how far each cell moves down and across: (CELLS, 2)."""


def warp_of(pose: Floats) -> Floats:
    """The 3×3 matrix that takes a template's points (x, y) to the probe's, in the unit square."""
    down, across, turn, growth = pose
    warp = np.array(
        [[1 + growth, -turn / ASPECT, across], [ASPECT * turn, 1 + growth, down], [0, 0, 1]]
    )
    warp[:2, 2] += 0.5 - 0.5 * warp[:2, :2].sum(axis=1)
    return warp
