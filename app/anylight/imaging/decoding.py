"""From an uploaded file to upright pixels: to recognise, or a clean copy to show."""

import io
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import cv2
import numpy as np
from PIL import Image, ImageChops

from anylight.arrays import Array
from anylight.imaging.errors import TooManyPixels, UnreadableImage
from anylight.imaging.files import Header, opened
from anylight.imaging.limits import MAX_PIXELS, PIXEL_CEILING, decoding_memory
from anylight.imaging.picture import Picture
from anylight.imaging.rasters import BAND_PIXELS, Band, Plan, Raster
from anylight.imaging.readers import Wanted

__all__ = ["MAX_PIXELS", "TooManyPixels", "UnreadableImage", "decode", "without_metadata"]

_HALVED_ABOVE = 5_000_000
"""Pixels. At half size, a face 48 pixels wide is still large enough for the detector."""
_QUARTERED_ABOVE = 64_000_000

_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_GREY_MODES = ("1", "L", "LA")
_SIDEWAYS = range(5, 9)
_LOSSY = ("JPEG", "MPO", "HEIF", "AVIF", "WEBP")
_THUMBNAIL_MARGIN = 1.5
"""A thumbnail is first averaged down to no less than this many times its size."""

_BAND_BYTES = 72
"""For each pixel of a band, in all the forms that it passes through."""
_PICTURE_BYTES = 8
"""For each pixel of a result: float grey and padded RGB, or a copy and its file."""


def decode(data: bytes, max_pixels: int = MAX_PIXELS, *, colour: bool = True) -> Picture:
    """The file's first or main picture. What is transparent gives no light, so is black."""
    with opened(data, max_pixels) as header:
        reduction = _reduction(header.width * header.height)
        plan = header.plan(Wanted(reduction, colour))
        size = _memory(header, plan, reduction, _PICTURE_BYTES, 2 * _PICTURE_BYTES)
        with decoding_memory.claim(size):
            raster, rest = plan.read(), max(reduction // plan.reduction, 1)
            if rest == 1 and (ready := raster.as_it_stands(colour)) is not None:
                pixels = [ready]
            else:
                layers = _upright(raster, rest, partial(_grey_and_colour, colour=colour))
                pixels = [np.asarray(layer) for layer in layers]
            if pixels[0].ndim == 3:
                pixels.insert(0, cv2.cvtColor(pixels[0], cv2.COLOR_RGB2GRAY))
    sideways = raster.orientation in _SIDEWAYS
    width, height = (header.height, header.width) if sideways else (header.width, header.height)
    return Picture(pixels[0], width, height, *pixels[1:])


def without_metadata(
    data: bytes, max_side: int | None = None, max_pixels: int = PIXEL_CEILING
) -> tuple[bytes, str]:
    """The upright pixels alone, as a JPEG or PNG that any browser shows, and its media type."""
    with opened(data, max_pixels) as header:
        side = max(header.width, header.height)
        excess = max(int(side / (_THUMBNAIL_MARGIN * (max_side or side))), 1)
        reduction = min(2 ** (excess.bit_length() - 1), 16)
        plan = header.plan(Wanted(reduction, colour=True))
        with decoding_memory.claim(_memory(header, plan, reduction, 4, _PICTURE_BYTES)):
            [copy] = _upright(plan.read(), max(reduction // plan.reduction, 1), _shown)
            if max_side:
                copy.thumbnail((max_side, max_side))
            copy.info = {}
            file = io.BytesIO()
            if header.format in _LOSSY and copy.mode != "RGBA":
                copy.save(file, "JPEG", quality=92)
                return file.getvalue(), "image/jpeg"
            copy.save(file, "PNG", compress_level=1)
            return file.getvalue(), "image/png"


def _reduction(pixels: int) -> int:
    return 4 if pixels > _QUARTERED_ABOVE else 2 if pixels > _HALVED_ABOVE else 1


def _memory(header: Header, plan: Plan, reduction: int, joined: int, finished: int) -> int:
    """The most that is held at once: in decoding, in joining the bands, or in finishing.

    The last two are given in bytes for each pixel of the result.
    """
    pixels = header.width * header.height
    result = pixels / reduction**2
    steps = plan.peak, plan.kept + joined * result, finished * result
    return int(max(steps)) + _BAND_BYTES * min(pixels, BAND_PIXELS)


def _upright(
    raster: Raster, reduction: int, convert: Callable[[Band, int], Sequence[Image.Image]]
) -> list[Image.Image]:
    """The layers that `convert` makes of the bands."""
    height, orientation = -(-raster.size[1] // reduction), raster.orientation
    layers = _joined((convert(band, reduction) for band in raster.bands(reduction)), height)
    raster.free(keeping=layers)
    if orientation in _TO_UPRIGHT:
        layers = [layer.transpose(_TO_UPRIGHT[orientation]) for layer in layers]
        raster.free(keeping=layers)
    return layers


def _joined(bands: Iterable[Sequence[Image.Image]], height: int) -> list[Image.Image]:
    layers: list[Image.Image] = []
    top = 0
    for parts in bands:
        if parts[0].height == height:
            return list(parts)
        layers = layers or [Image.new(part.mode, (part.width, height), None) for part in parts]
        for layer, part in zip(layers, parts, strict=True):
            layer.paste(part, (0, top))
        top += parts[0].height
    return layers


def _grey_and_colour(band: Band, reduction: int, colour: bool) -> list[Image.Image]:
    """Colour has eight bits. Where the file has more, a grey layer before it keeps them all."""
    if not isinstance(band, Image.Image):
        light = _averaged(band, reduction)
        if light.ndim == 2:
            return [Image.fromarray(light)]
        grey = Image.fromarray(np.minimum(cv2.cvtColor(light, cv2.COLOR_RGB2GRAY), 255))
        return [grey, Image.fromarray(cv2.convertScaleAbs(light))] if colour else [grey]
    return [_opaque(band, "RGB" if colour and band.mode not in _GREY_MODES else "L", reduction)]


def _shown(band: Band, reduction: int) -> list[Image.Image]:
    if not isinstance(band, Image.Image):
        return [Image.fromarray(cv2.convertScaleAbs(_averaged(band, reduction)))]
    if band.has_transparency_data:
        # Premultiplying wipes what lies hidden under the transparent parts.
        return [band.convert("RGBA").convert("RGBa").reduce(reduction).convert("RGBA")]
    opaque = _opaque(band, "L" if band.mode in _GREY_MODES else "RGB", reduction)
    # The band may be the open file itself, whose reader needs the metadata that is to be dropped.
    return [opaque.copy() if opaque is band else opaque]


def _opaque(image: Image.Image, mode: str, reduction: int) -> Image.Image:
    if image.has_transparency_data:
        colour = _in_mode(image, "RGBA")
        flat = ImageChops.multiply(colour.convert(mode), colour.getchannel("A").convert(mode))
    else:
        flat = _in_mode(image.convert("RGB") if image.mode == "LAB" else image, mode)
    return flat.reduce(reduction) if reduction > 1 else flat


def _in_mode(image: Image.Image, mode: str) -> Image.Image:
    """Unlike `convert`, this makes no copy of an image that needs no change."""
    return image if image.mode == mode else image.convert(mode)


def _averaged(light: Array, reduction: int) -> Array:
    size = -(-light.shape[1] // reduction), -(-light.shape[0] // reduction)
    return np.minimum(cv2.resize(light, size, interpolation=cv2.INTER_AREA), 255)
