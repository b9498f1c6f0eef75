"""Procedural heads under chosen lights, for the demo, the tests and the benchmark."""

from dataclasses import dataclass

import cv2
import numpy as np

from anylight.arrays import Array


@dataclass(frozen=True)
class Head:
    seed: int


@dataclass(frozen=True)
class Light:
    azimuth: float = 0
    elevation: float = 0


def render_crop(head: Head, light: Light) -> Array:
    rng = np.random.default_rng(head.seed)
    y, x = np.mgrid[-1:1:192j, -1:1:168j]
    bumps, spots = (
        cv2.resize(rng.normal(size=(n, n)), (168, 192), interpolation=2) for n in (7, 30)
    )
    dy, dx = np.gradient(60 * np.sqrt(2.2 - x * x - y * y) + 3 * bumps)
    a, e = np.radians([light.azimuth, light.elevation])
    lit = -dx * np.sin(a) * np.cos(e) + dy * np.sin(e) + np.cos(a) * np.cos(e)
    lit = np.maximum(lit, 0) / np.sqrt(1 + dx * dx + dy * dy)
    return np.asarray(np.clip((170 + 15 * spots) * lit + 2, 0, 255), np.uint8)


def render_portrait(head: Head, light: Light) -> Array:
    return np.pad(render_crop(head, light), 60, constant_values=60)
