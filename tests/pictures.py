"""Small pictures made to order, for tests of the service."""

import io

import cv2
import numpy as np
from PIL import Image

from anylight.imaging.views import png


def pixels_of(file):
    return np.asarray(Image.open(io.BytesIO(file)))


def flat_png(level):
    return png(np.full((192, 168), level, np.uint8))


def noise_png(seed, side=64):
    """Quick to make and to enrol, and like no other."""
    return png(np.random.default_rng(seed).integers(0, 256, (side, side), np.uint8))


def wall_png():
    """Shading, and no face."""
    return png(np.tile(np.linspace(40, 200, 320).astype(np.uint8), (240, 1)))


def side_by_side_png(left, right, right_scale=1):
    first, second = pixels_of(left), pixels_of(right)
    second = cv2.resize(second, None, fx=right_scale, fy=right_scale, interpolation=cv2.INTER_AREA)
    return png(np.hstack([first, np.pad(second, ((0, len(first) - len(second)), (0, 0)), "edge")]))
