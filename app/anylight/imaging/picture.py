"""An upright grey picture, and boxes in it."""

from dataclasses import dataclass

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


@dataclass(frozen=True, eq=False)
class Picture:
    """Grey values from 0 to 255: uint8, or float32 where the file holds more than 8 bits.

    `width` and `height` are the upright original's. `pixels` is smaller for a very large one.
    """

    pixels: Array
    width: int
    height: int

    @classmethod
    def of(cls, pixels: Array) -> "Picture":
        return cls(pixels, width=pixels.shape[1], height=pixels.shape[0])
