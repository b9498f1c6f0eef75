"""Generic shading, which stands in for the lights that a person's images did not show."""

from functools import cache
from math import isqrt

import numpy as np

from anylight.arrays import Floats


def completed(axes: Floats, image: Floats, count: int) -> Floats:
    """Orthonormal `axes` (k, D), extended to `count` by ways that light could change `image`.

    Moving the light over any convex surface multiplies its image by roughly a ramp. Of the two
    ramps' combinations, those that `axes` explains least are added first.
    """
    missing = count - len(axes)
    if missing <= 0:
        return axes
    # The floor keeps the ramps independent even if only one pixel is lit.
    changes = _ramps(len(image)) * np.maximum(image, 0.01 * image.mean())
    changes -= changes @ axes.T @ axes
    energies, directions = np.linalg.eigh(changes @ changes.T)
    added = (directions[:, -missing:] / np.sqrt(energies[-missing:])).T[::-1] @ changes
    return np.vstack([axes, added])


@cache
def _ramps(pixels: int) -> Floats:
    """From −1 to 1 across a square image, and down it: (2, D)."""
    steps = np.linspace(-1, 1, isqrt(pixels), dtype=np.float32)
    return np.stack(np.meshgrid(steps, steps)).reshape(2, pixels)
