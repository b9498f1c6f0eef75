"""Generic shading, which stands in for the lights that a person's images did not show."""

import numpy as np

from anylight.arrays import Floats, Shape


def completed(axes: Floats, image: Floats, count: int) -> Floats:
    """Orthonormal `axes` (k, D), extended to `count` by ways that light could change `image`.

    Moving the light over any convex surface multiplies its image by roughly a ramp. Of the two
    ramps' combinations, those that `axes` explains least are added first.
    """
    missing = count - len(axes)
    if missing <= 0:
        return axes
    # The floor keeps the ramps independent even if only one pixel is lit.
    changes = ramps(image.shape).reshape(2, -1) * np.maximum(image, 0.01 * image.mean()).ravel()
    changes -= changes @ axes.T @ axes
    energies, directions = np.linalg.eigh(changes @ changes.T)
    added = (directions[:, -missing:] / np.sqrt(energies[-missing:])).T[::-1] @ changes
    return np.vstack([axes, added])


def ramps(shape: Shape) -> Floats:
    """From −1 to 1 across an image, and down it: (2, rows, columns). A line gets a bend instead."""
    down, across = (np.linspace(-1, 1, side, dtype=np.float32) for side in shape)
    if min(shape) == 1:
        along = max(down, across, key=len).reshape(shape)
        return np.stack([along, along**2])
    return np.stack(np.meshgrid(across, down))
