"""Taking the light's strength out of an image."""

import numpy as np

from anylight.arrays import Floats


def normalised(images: Floats) -> Floats:
    """Each image (the last axis) divided by its pixel sum. A black one becomes a flat one."""
    total = images.sum(axis=-1, keepdims=True)
    flat = np.full_like(images, 1 / images.shape[-1])
    return np.asarray(np.divide(images, total, out=flat, where=total > 0))
