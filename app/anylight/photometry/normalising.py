"""Taking the light's strength out of an image."""

import numpy as np

from anylight.arrays import Floats


def normalised(images: Floats) -> Floats:
    """Each image (the last axis) divided by its pixel sum. A black one becomes a flat one."""
    total = images.sum(axis=-1, keepdims=True)
    flat = np.full_like(images, 1 / images.shape[-1])
    return np.asarray(np.divide(images, total, out=flat, where=total > 0))


def centred(images: Floats) -> Floats:
    """Normalised to a mean of 1, and that 1 taken off, which keeps float32 products precise."""
    return np.asarray(normalised(images.astype(np.float32)) * images.shape[-1] - 1)
