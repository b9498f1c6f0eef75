"""One distant lamp on a surface: attached shadow, cast shadow and highlights."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from anylight.arrays import Array
from anylight.rendering.clay import edge
from anylight.rendering.head import Surface


@dataclass(frozen=True)
class Light:
    """Degrees from the camera's axis. As in Yale B, positive is the picture's left, and above.

    `ambient` is the light from all around, as a share of the lamp's.
    """

    azimuth: float = 0
    elevation: float = 0
    ambient: float = 0.06

    @property
    def direction(self) -> Array:
        """The unit vector towards the lamp."""
        azimuth, elevation = math.radians(self.azimuth), math.radians(self.elevation)
        level = math.cos(elevation)
        towards = -math.sin(azimuth) * level, -math.sin(elevation), math.cos(azimuth) * level
        return np.array(towards, np.float32)


def shade(surface: Surface, light: Light) -> Array:
    """Brightness, linear in the light. White that faces the lamp is 1."""
    towards = light.direction
    halfway = towards + np.array([0, 0, 1.0001], np.float32)
    facing = np.maximum(np.tensordot(towards, surface.normals, 1), 0)
    mirroring = np.tensordot(halfway / np.linalg.norm(halfway), surface.normals, 1)
    # The glossier, the tighter the highlight: broad on skin, and a glint in the eye.
    sharpness = 22 + 200 * surface.gloss**2
    highlight = surface.gloss * np.exp(np.maximum(sharpness * (mirroring - 1), -20))
    direct = surface.albedo * facing + highlight * np.minimum(4 * facing, 1)
    ambient = light.ambient * surface.albedo * surface.openness
    return np.asarray(direct * _unshadowed(surface.height, towards) + ambient)


def _unshadowed(height: Array, towards: Array) -> Array | float:
    """1 where the lamp is seen and 0 where the relief hides it, with a soft edge."""
    x, y, z = towards.tolist()
    sideways = math.hypot(x, y)
    if sideways < 0.05:
        return 1.0
    # Turn the relief so that light runs down the rows: the shadow is then a running maximum.
    rows, columns = height.shape
    side = math.ceil(math.hypot(rows, columns))
    turn = np.array([[-y, x, 0], [-x, -y, 0]]) / sideways
    turn[:, 2] = side / 2 - turn[:, :2] @ (columns / 2, rows / 2)
    turned = cv2.warpAffine(height, turn, (side, side), borderMode=cv2.BORDER_REPLICATE)
    inside = cv2.warpAffine(np.ones_like(height), turn, (side, side), flags=cv2.INTER_NEAREST)
    across_rays = sideways * turned + z * np.arange(side, dtype=np.float32)[:, None]
    depth = np.maximum.accumulate(across_rays - 1e3 * (1 - inside)) - across_rays
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    depth = cv2.warpAffine(np.maximum(depth, 0), turn, (columns, rows), flags=flags)
    return cv2.GaussianBlur(edge(1.6 - depth, 1.6), (0, 0), 1.2)
