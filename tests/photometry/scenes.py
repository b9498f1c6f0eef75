"""Matt surfaces whose true basis is known, so that a fit can be held to the truth."""

import cv2
import numpy as np
from hypothesis import strategies as st

SIDE = 64
SHAPE = SIDE, SIDE
PIXELS = SIDE * SIDE
SHADOWLESS = [(0, 0), (-15, 0), (15, 0), (0, 15), (0, -15), (10, 10)]

seeds = st.integers(0, 2**32 - 1)


def matt_basis(seed):
    """(3, PIXELS): the albedo times the normal of a bumpy dome, in grey levels."""
    rng = np.random.default_rng(seed)

    def smooth(cells):
        coarse = rng.uniform(-1, 1, (cells, cells))
        return cv2.resize(coarse, (SIDE, SIDE), interpolation=cv2.INTER_LINEAR)

    down, across = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j]
    slopes = [0.6 * across + 0.5 * smooth(9), 0.6 * down + 0.5 * smooth(9), np.ones_like(down)]
    normals = np.stack(slopes) / np.linalg.norm(slopes, axis=0)
    return (normals * (140 + 40 * smooth(17))).reshape(3, PIXELS).astype(np.float32)


def light(azimuth, elevation):
    azimuth, elevation = np.radians([azimuth, elevation])
    level = np.cos(elevation)
    return np.float32([np.sin(azimuth) * level, np.sin(elevation), np.cos(azimuth) * level])


def photos(basis, angles):
    return np.maximum(np.stack([light(*pair) for pair in angles]) @ basis, 0)


def rectangle(top, left, height, width):
    mask = np.zeros((SIDE, SIDE), bool)
    mask[top : top + height, left : left + width] = True
    return mask.ravel()


def unexplained(images, axes):
    """The largest share of an image that lies outside the span of orthonormal `axes`."""
    rest = images - images @ axes.T @ axes
    return np.max(np.linalg.norm(rest, axis=-1) / np.linalg.norm(images, axis=-1))


def awkward_images(rng, count):
    """Square images of the kinds that make a system singular."""
    one_pixel = 255.0 * (np.arange(PIXELS) == rng.integers(PIXELS))
    kinds = [
        np.zeros(PIXELS),
        np.full(PIXELS, 255),
        one_pixel,
        255 - one_pixel,
        255 * rectangle(0, 0, SIDE, SIDE // 2),
        np.tile(np.arange(SIDE), SIDE),
        rng.integers(0, 2, PIXELS),
        rng.integers(0, 256, PIXELS),
        photos(matt_basis(0), [(100, 0)])[0],
    ]
    return np.float32([kinds[kind] for kind in rng.integers(len(kinds), size=count)])
