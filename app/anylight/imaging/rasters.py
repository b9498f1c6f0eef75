"""A file's pixels as its decoder leaves them, handed on in bands so that no copy is a whole one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from anylight.arrays import Array

BAND_PIXELS = 2**19

_WHITES = (2**8 - 1, 2**10 - 1, 2**12 - 1, 2**16 - 1)

Band = Image.Image | Array
"""Rows of 8 bits a sample; or of more, as opaque float32 grey or RGB from 0 to 255."""


@dataclass(frozen=True)
class Samples:
    """Values of shape (rows, columns, channels): grey or RGB, and then perhaps opacity."""

    values: Array
    opaque: float | None = None
    """The opacity that hides nothing, where that is not the largest of its type."""

    def bands(self, rows: int) -> Iterator[Band]:
        parts = [self.values[top : top + rows] for top in range(0, len(self.values), rows)]
        if self.values.dtype == np.uint8:
            return (Image.fromarray(_squeezed(part)) for part in parts)
        gain = np.float32(self._gain(max(map(self._brightest, parts))))
        return (np.minimum(self._light(part) * gain, 255) for part in parts)

    def _brightest(self, part: Array) -> float:
        is_light_already = part.dtype.kind == "u" and part.shape[2] in (1, 3)
        return float((part if is_light_already else self._light(part)).max())

    def _light(self, part: Array) -> Array:
        channels = part.shape[2]
        with np.errstate(over="ignore", invalid="ignore"):
            light = part[..., : 3 if channels > 2 else 1].astype(np.float32)
            if channels in (2, 4):
                opaque = self.opaque or (1 if part.dtype.kind == "f" else np.iinfo(part.dtype).max)
                light *= part[..., -1:] / np.float32(opaque)
        if part.dtype.kind != "u":
            light = np.nan_to_num(light, copy=False, posinf=0).clip(0)
        return _squeezed(light)

    def _gain(self, brightest: float) -> float:
        """Cameras put 10 or 12 bits in a 16-bit file and do not say so: the brightest tells."""
        whites = _WHITES if self.values.dtype.kind == "u" else (1, *_WHITES)
        return 255 / next((white for white in whites if white >= brightest), brightest)


@dataclass
class Raster:
    pixels: Image.Image | Samples
    orientation: int
    """The EXIF turn that is still to be made."""

    @property
    def size(self) -> tuple[int, int]:
        if isinstance(self.pixels, Samples):
            return self.pixels.values.shape[1], self.pixels.values.shape[0]
        return self.pixels.size

    def as_it_stands(self, colour: bool) -> Array | None:
        """The pixels, if they are upright uint8 grey already, or RGB where `colour` is wanted."""
        if not isinstance(self.pixels, Samples) or self.orientation != 1:
            return None
        values = self.pixels.values
        fits = values.dtype == np.uint8 and values.shape[2] in ((1, 3) if colour else (1,))
        return np.ascontiguousarray(_squeezed(values)) if fits else None

    def free(self, keeping: Sequence[Image.Image]) -> None:
        """Let go of the pixels now, though the file's header is still held."""
        if isinstance(self.pixels, Samples):
            self.pixels = Samples(np.empty((0, 0, 1)))
        elif not any(image is self.pixels for image in keeping):
            self.pixels.close()

    def bands(self, reduction: int) -> Iterator[Band]:
        """From the top. All but the last have a height that `reduction` divides."""
        pixels, (width, height) = self.pixels, self.size
        rows = max(BAND_PIXELS // (width * reduction), 1) * reduction
        if isinstance(pixels, Samples):
            yield from pixels.bands(rows)
        elif height <= rows or (pixels.mode in ("L", "RGB") and not pixels.has_transparency_data):
            yield pixels  # It is small, or needs no copy to be converted.
        else:
            for top in range(0, height, rows):
                yield pixels.crop((0, top, width, min(top + rows, height)))


@dataclass(frozen=True)
class Plan:
    """How a file will be decoded, and the bytes of memory that its header says this takes."""

    read: Callable[[], Raster]
    peak: float
    kept: float
    """What the raster still holds once it is read."""
    reduction: int = 1
    """By how much the decoder itself shrinks each side."""


def _squeezed(values: Array) -> Array:
    return values[..., 0] if values.shape[2] == 1 else values
