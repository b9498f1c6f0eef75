"""A glossy round casting with bosses that throw shadows, for inspection."""

from functools import cache

import cv2
import numpy as np

from anylight.imaging.views import as_bytes
from anylight.rendering import Light
from anylight.rendering.head import Surface
from anylight.rendering.lamps import shade

SHAPE = 200, 280
LIGHTS = [(0, 0), (-30, 0), (30, 0), (0, 30), (0, -30), (22, 22), (-22, 22), (22, -22), (-22, -22)]
NEW_LIGHTS = [(12, 10), (-15, 8), (-10, -16), (20, -8)]
PAINT = np.float32([1.2, 0.95, 0.6])


def photo(seed, light, turn=0, shift=(0, 0), backdrop=0.03, shape=SHAPE, grain=0):
    """uint8 grey. The part moves, by degrees and pixels right and down, and the lamp does not."""
    part = _casting(seed, turn, shift, shape)
    scene = backdrop + part.opacity * (shade(part, Light(*light)) - backdrop)
    rng = np.random.default_rng([seed, grain, *(angle + 90 for angle in light)])
    return as_bytes(220 * scene + rng.standard_normal(shape, np.float32))


def photos(seed, **options):
    return [photo(seed, light, **options) for light in LIGHTS]


def painted(grey):
    return as_bytes(grey[..., None] * PAINT)


def marked(image, place, brightness):
    result = image.copy()
    result[place] = as_bytes(image[place] * float(brightness))
    return result


@cache
def _casting(seed, turn, shift, shape):
    """Its bosses are in a ring, so the middle is always lit."""
    rng, radius = np.random.default_rng(seed), 0.4 * shape[0]
    down, across = np.indices(shape) + 0.5 - np.reshape(shape, (2, 1, 1)) / 2
    points = (across - shift[0] + 1j * (down - shift[1])) * np.exp(-1j * np.radians(turn)) / radius

    def disc(centre, size, softness):
        return np.clip((size - np.abs(points - centre)) / softness + 0.5, 0, 1)

    height, albedo = 0.3 * (1 - np.abs(points) ** 2), np.full(shape, 0.7)
    for centre in 0.75 * np.exp(2j * np.pi * (np.arange(5) + rng.uniform(0, 0.7, 5)) / 5):
        height += 0.12 * disc(centre, rng.uniform(0.08, 0.14), 0.05)
    for centre in rng.uniform(0.4, 0.9, 24) * np.exp(2j * np.pi * rng.random(24)):
        albedo -= 0.3 * albedo * disc(centre, rng.uniform(0.03, 0.08), 0.015)
    height = cv2.GaussianBlur(np.float32(radius * height), (0, 0), radius / 80)
    normals = np.stack([*(-slope for slope in np.gradient(height)[::-1]), np.ones_like(height)])
    normals /= np.linalg.norm(normals, axis=0)
    ones = np.ones(shape, np.float32)
    opacity = np.float32(disc(0, 1, 1.5 / radius))
    return Surface(height, normals, np.float32(albedo), 0.3 * ones, opacity, ones)
