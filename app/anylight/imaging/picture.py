"""An upright picture, and boxes in it."""

from dataclasses import dataclass

import cv2

from anylight.arrays import Array


@dataclass(frozen=True)
class Box:
    """A rectangle in the pixels of the upright original."""

    x: int
    y: int
    width: int
    height: int

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def overlaps(self, other: Box) -> bool:
        """By so much of the smaller that the two cannot be different faces."""
        width = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        height = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(width, 0) * max(height, 0) > 0.3 * min(self.area, other.area)


@dataclass(frozen=True, eq=False)
class Picture:
    """Grey values from 0 to 255: uint8, or float32 where the file holds more than 8 bits.

    `width` and `height` are the upright original's. `pixels` is smaller for a very large one.
    """

    pixels: Array
    width: int
    height: int
    colour: Array | None = None
    """The same pixels as uint8 RGB, unless the file is grey or colour was not asked for."""

    @classmethod
    def of(cls, pixels: Array) -> Picture:
        """From grey values, or from uint8 RGB."""
        height, width = pixels.shape[:2]
        if pixels.ndim == 2:
            return cls(pixels, width, height)
        return cls(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), width, height, pixels)

    @property
    def richest(self) -> Array:
        """In colour, if it has any."""
        return self.pixels if self.colour is None else self.colour

    def rgb(self) -> Array:
        """As uint8 RGB, whatever it holds."""
        if self.colour is not None:
            return self.colour
        return cv2.cvtColor(cv2.convertScaleAbs(self.pixels), cv2.COLOR_GRAY2RGB)
