"""Pictures of a lit head: a tight crop of the face, or a portrait."""

from dataclasses import dataclass

import cv2
import numpy as np

from anylight.arrays import Array
from anylight.rendering.clay import EYE_ROW, HEIGHT, WIDTH
from anylight.rendering.head import Head, Surface, surface
from anylight.rendering.lamps import Light, shade

CROP_WIDTH, CROP_HEIGHT = 168, 192
CROP_LEFT, CROP_TOP = (WIDTH - CROP_WIDTH) // 2, EYE_ROW - round(0.235 * CROP_HEIGHT)
"""Where the crop lies in a portrait from a steady camera."""

_MARGIN = 20  # drawn around a crop, for the camera to move into
_EXPOSURE = 250


@dataclass(frozen=True)
class Camera:
    """How one shot differs from the next.

    `shift` is in pixels, right and down; `turn` in degrees anticlockwise; and `noise` is the
    spread of the sensor's noise in grey levels, drawn from `seed`.
    """

    shift: tuple[float, float] = (0, 0)
    turn: float = 0
    scale: float = 1
    noise: float = 0
    seed: int = 0


_STEADY = Camera()


def render_crop(head: Head, light: Light, camera: Camera = _STEADY) -> Array:
    """The face's frame, from brows to chin: uint8, (192, 168)."""
    bottom = CROP_TOP + CROP_HEIGHT + _MARGIN
    relief = surface(head, CROP_LEFT - _MARGIN, CROP_TOP - _MARGIN, bottom)
    return _shoot(relief, light, camera, _MARGIN)


def render_portrait(head: Head, light: Light, camera: Camera = _STEADY) -> Array:
    """Head and shoulders before a wall: uint8, (480, 384)."""
    return _shoot(surface(head, 0, 0, HEIGHT), light, camera, 0)


def _shoot(relief: Surface, light: Light, camera: Camera, margin: int) -> Array:
    wall = 0.12 + 0.24 * max(float(light.direction[2]), 0)
    scene = wall + relief.opacity * (shade(relief, light) - wall)

    rows, columns = scene.shape
    move = cv2.getRotationMatrix2D(((columns - 1) / 2, (rows - 1) / 2), camera.turn, camera.scale)
    move[:, 2] += np.subtract(camera.shift, margin)
    size = columns - 2 * margin, rows - 2 * margin
    grey: Array = _EXPOSURE * cv2.warpAffine(scene, move, size, borderMode=cv2.BORDER_REPLICATE)
    if camera.noise:
        rng = np.random.default_rng(camera.seed)
        grey += camera.noise * rng.standard_normal(grey.shape, np.float32)
    return np.asarray(np.rint(np.clip(grey, 0, 255)), np.uint8)
