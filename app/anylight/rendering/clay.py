"""A relief to sculpt and paint on.

Lengths are millimetres from the point between the eyes: x to the picture's right, y down,
height towards the camera.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from anylight.arrays import Array

PIXELS_PER_MM = 1.55

WIDTH, HEIGHT = 384, 480
"""The whole canvas, in pixels. The eyes' midpoint is halfway across, and `EYE_ROW` down."""

EYE_ROW = 213

Window = tuple[slice, slice]


@dataclass(eq=False)
class Clay:
    """Maps over a window of the canvas. `x` is a row and `y` a column, so they broadcast."""

    x: Array
    y: Array
    height: Array
    albedo: Array
    gloss: Array
    opacity: Array

    @classmethod
    def over(cls, window: Window) -> Clay:
        rows, columns = np.ogrid[window]
        x = ((columns + 0.5 - WIDTH / 2) / PIXELS_PER_MM).astype(np.float32)
        y = ((rows + 0.5 - EYE_ROW) / PIXELS_PER_MM).astype(np.float32)
        return cls(x, y, *np.zeros((4, y.size, x.size), np.float32))

    @property
    def maps(self) -> tuple[Array, ...]:
        return self.height, self.albedo, self.gloss, self.opacity

    def part(self, left: float, right: float, top: float, bottom: float) -> Clay:
        """A view of a rectangle, so that a small feature costs little."""
        columns = slice(*np.searchsorted(self.x[0], (left, right)))
        rows = slice(*np.searchsorted(self.y[:, 0], (top, bottom)))
        return Clay(self.x[:, columns], self.y[rows], *(m[rows, columns] for m in self.maps))

    def mound(self, x: float, y: float, spread_x: float, spread_y: float) -> Array:
        """A Gaussian of height 1 at (x, y), with its mirror image in the midline."""
        across = bell(self.x - x, spread_x) + (bell(self.x + x, spread_x) if x else 0)
        return np.asarray(across * bell(self.y - y, spread_y))

    def paint(self, where: Array, albedo: Array | float, gloss: float | None = None) -> None:
        self.albedo += where * (albedo - self.albedo)
        if gloss is not None:
            self.gloss += where * (gloss - self.gloss)


class Genes:
    """One head's stream of chance. It gives the same values whichever window is drawn."""

    def __init__(self, seed: int) -> None:
        self._rng = np.random.default_rng(seed)

    def about(self, mean: float, spread: float) -> float:
        """A normal draw, kept within two spreads so that no head is grotesque."""
        return mean + spread * min(max(self._rng.standard_normal(), -2), 2)

    def between(self, low: float, high: float) -> float:
        return self._rng.uniform(low, high)

    def chance(self, probability: float) -> bool:
        return self._rng.random() < probability

    def grain(self, clay: Clay, size_x: float, size_y: float | None = None) -> Array:
        """Smooth noise over the clay, of spread about 1, with blotches of the given size."""
        step_x, step_y = size_x * PIXELS_PER_MM, (size_y or size_x) * PIXELS_PER_MM
        shape = int(HEIGHT / step_y) + 2, int(WIDTH / step_x) + 2
        knots = np.frombuffer(self._rng.bytes(shape[0] * shape[1]), np.int8).reshape(shape)
        left = clay.x[0, 0] * PIXELS_PER_MM + WIDTH / 2
        top = clay.y[0, 0] * PIXELS_PER_MM + EYE_ROW
        # Linear steps between knots, then blurred so that the knots' grid does not show.
        to_knots = np.array([[1 / step_x, 0, left / step_x], [0, 1 / step_y, top / step_y]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        size = clay.x.size, clay.y.size
        rough = cv2.warpAffine(knots * np.float32(1 / 45), to_knots, size, flags=flags)
        return cv2.blur(rough, (int(step_x) | 1, int(step_y) | 1))


def bell(distance: Array, spread: Array | float) -> Array:
    # The cap keeps tails clear of subnormal floats, which are very slow.
    return np.asarray(np.exp(-0.5 * np.minimum((distance / spread) ** 2, 36)))


def edge(inside_by: Array, softness: Array | float) -> Array:
    """0 outside a shape and 1 inside, with a smooth step `softness` wide on either side."""
    t = np.clip(0.5 + inside_by * (0.5 / softness), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def curve(at: Array, *points: tuple[float, float]) -> Array:
    """A rounded line through points, along a row or column of the clay."""
    knots, values = zip(*points, strict=True)
    around = at[..., None] + np.linspace(-2.5, 2.5, 7)
    return np.asarray(np.interp(around, knots, values).mean(-1), np.float32)
