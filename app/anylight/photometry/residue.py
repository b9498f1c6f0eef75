"""Robust projection onto an eigenspace by iterative residue analysis (Sakaue and Shakunaga)."""

from dataclasses import dataclass
from math import isqrt

import cv2
import numpy as np

from anylight.arrays import Floats, Mask
from anylight.photometry.eigenspace import Eigenspace

THRESHOLD = 0.25
_MAX_ITERATIONS = 20


@dataclass(frozen=True, eq=False)
class Projection:
    """Where the inner loop ends. Both images (D,) sum to 1."""

    coefficients: Floats
    image: Floats
    cleaned: Floats
    noise: Mask
    noise_rate: float


def project_robustly(image: Floats, space: Eigenspace) -> tuple[Projection, int]:
    """The outer loop, on a normalised square image. Also returns how many rounds it took."""
    projection = project_around(image, space, np.zeros(len(image), bool))
    for iteration in range(1, _MAX_ITERATIONS + 1):
        noise = find_noise(image, projection.image)
        if np.array_equal(noise, projection.noise):
            break
        projection = project_around(image, space, noise)
    return projection, iteration


def project_around(image: Floats, space: Eigenspace, noise: Mask) -> Projection:
    clean = ~noise
    tests = np.vstack([space.axes, np.ones_like(image)]) * clean
    *rest, gain = np.linalg.lstsq(tests @ np.vstack([-space.axes, image]).T, tests @ space.mean)[0]
    coefficients = np.array(rest)
    projected = space.mean + coefficients @ space.axes
    gain = max(gain, 1e-6)
    cleaned = np.where(noise, projected, gain * image)
    return Projection(coefficients, projected, cleaned, noise, float(1 - 1 / gain))


def find_noise(image: Floats, projected: Floats) -> Mask:
    ratio = image / np.maximum(projected, 0.05 / len(image))
    peak = np.median(ratio[image > 0])
    noise = (np.abs(ratio - peak) >= THRESHOLD * peak).reshape(isqrt(len(image)), -1)
    return cv2.medianBlur(noise.view(np.uint8), 5).ravel().view(bool)
