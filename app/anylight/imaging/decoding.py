"""From an uploaded file to upright pixels: to recognise, or a clean copy to show."""

import io
import struct

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageChops

from anylight.arrays import Array
from anylight.imaging.depth import deep_samples, gain
from anylight.imaging.files import PIXEL_CEILING, TooManyPixels, UnreadableImage, opened
from anylight.imaging.picture import Picture

__all__ = ["MAX_PIXELS", "TooManyPixels", "UnreadableImage", "decode", "without_metadata"]

MAX_PIXELS = 120_000_000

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


def decode(data: bytes, max_pixels: int = MAX_PIXELS, *, colour: bool = True) -> Picture:
    """The file's first or main picture. What is transparent gives no light, so is black."""
    with opened(data, max_pixels) as image:
        width, height = image.size
        reduction = _reduction(width * height)
        # A JPEG then skips what is not wanted: colour, and detail that would be averaged away.
        size = max(width // reduction, 1), max(height // reduction, 1)
        image.draft(None if colour else "L", size)
        reduction = reduction if image.size == (width, height) else 1
        if (samples := deep_samples(image, data)) is not None:
            grey, rgb = _from_deep(samples, reduction, colour)
        elif colour and image.mode not in _GREY_MODES:
            rgb = _opaque(image, "RGB", reduction)
            grey = rgb.convert("L")
        else:
            grey, rgb = _opaque(image, "L", reduction), None
        orientation = _orientation(image)
    if orientation in _SIDEWAYS:
        width, height = height, width
    in_colour = None if rgb is None else np.asarray(_upright(rgb, orientation))
    return Picture(np.asarray(_upright(grey, orientation)), width, height, in_colour)


def without_metadata(
    data: bytes, max_side: int | None = None, max_pixels: int = PIXEL_CEILING
) -> tuple[bytes, str]:
    """The upright pixels alone, as a JPEG or PNG that any browser shows, and its media type."""
    with opened(data, max_pixels) as image:
        if max_side:
            image.draft(None, (max_side, max_side))
        if (samples := deep_samples(image, data)) is not None:
            copy = Image.fromarray(cv2.convertScaleAbs(samples, alpha=gain(samples)))
        elif image.has_transparency_data:
            # Premultiplying wipes what lies hidden under the transparent parts.
            copy = image.convert("RGBA").convert("RGBa").convert("RGBA")
        else:
            copy = image.convert("L" if image.mode in ("1", "L") else "RGB")
        orientation = _orientation(image)
    if max_side:
        copy.thumbnail((max_side, max_side))
    copy = _upright(copy, orientation)
    copy.info = {}
    file = io.BytesIO()
    if image.format in _LOSSY and copy.mode != "RGBA":
        copy.save(file, "JPEG", quality=92)
        return file.getvalue(), "image/jpeg"
    copy.save(file, "PNG", compress_level=1)
    return file.getvalue(), "image/png"


def _reduction(pixels: int) -> int:
    return 4 if pixels > _QUARTERED_ABOVE else 2 if pixels > _HALVED_ABOVE else 1


def _opaque(image: Image.Image, mode: str, reduction: int) -> Image.Image:
    if image.has_transparency_data:
        colour = _in_mode(image, "RGBA")
        flat = ImageChops.multiply(colour.convert(mode), colour.getchannel("A").convert(mode))
    else:
        flat = _in_mode(image.convert("RGB") if image.mode == "LAB" else image, mode)
    flat.load()
    return flat.reduce(reduction) if reduction > 1 else flat


def _in_mode(image: Image.Image, mode: str) -> Image.Image:
    """Unlike `convert`, this makes no copy of an image that needs no change."""
    return image if image.mode == mode else image.convert(mode)


def _from_deep(
    samples: Array, reduction: int, colour: bool
) -> tuple[Image.Image, Image.Image | None]:
    """Grey keeps every bit. The networks, which alone see colour, take eight."""
    scale = gain(samples)
    size = -(-samples.shape[1] // reduction), -(-samples.shape[0] // reduction)
    samples = cv2.resize(samples, size, interpolation=cv2.INTER_AREA)
    grey = cv2.cvtColor(samples, cv2.COLOR_RGB2GRAY) if samples.ndim == 3 else samples
    rgb = None
    if colour and samples.ndim == 3:
        rgb = Image.fromarray(cv2.convertScaleAbs(samples, alpha=scale))
    return Image.fromarray(np.minimum(grey * np.float32(scale), 255)), rgb


def _orientation(image: Image.Image) -> int:
    """The EXIF turn that is still to be made. The TIFF decoders have made it already."""
    if image.format == "TIFF":
        return 1
    try:
        orientation = image.getexif().get(ExifTags.Base.Orientation)
    except (SyntaxError, ValueError, struct.error):  # Viewers show such a photo as it is stored.
        return 1
    return orientation if isinstance(orientation, int) else 1


def _upright(image: Image.Image, orientation: int) -> Image.Image:
    return image.transpose(_TO_UPRIGHT[orientation]) if orientation in _TO_UPRIGHT else image
