"""From an uploaded file to upright pixels: grey ones to recognise, or a clean copy to show."""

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
_SIDEWAYS = range(5, 9)
_LOSSY = ("JPEG", "MPO", "HEIF", "AVIF", "WEBP")


def decode(data: bytes, max_pixels: int = MAX_PIXELS) -> Picture:
    """The file's first or main picture in grey. What is transparent gives no light, so is black."""
    with opened(data, max_pixels) as image:
        width, height = image.size
        reduction = _reduction(width * height)
        # A JPEG then skips its colour, and the detail that a reduction would average away.
        image.draft("L", (max(width // reduction, 1), max(height // reduction, 1)))
        reduction = reduction if image.size == (width, height) else 1
        samples = deep_samples(image, data)
        grey = _grey(image, reduction) if samples is None else _deep_grey(samples, reduction)
        orientation = _orientation(image)
    if orientation in _SIDEWAYS:
        width, height = height, width
    return Picture(np.asarray(_upright(grey, orientation)), width, height)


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


def _grey(image: Image.Image, reduction: int) -> Image.Image:
    if image.has_transparency_data:
        colour = _in_mode(image, "RGBA")
        grey = ImageChops.multiply(colour.convert("L"), colour.getchannel("A"))
    else:
        grey = _in_mode(image.convert("RGB") if image.mode == "LAB" else image, "L")
    grey.load()
    return grey.reduce(reduction) if reduction > 1 else grey


def _in_mode(image: Image.Image, mode: str) -> Image.Image:
    """Unlike `convert`, this makes no copy of an image that needs no change."""
    return image if image.mode == mode else image.convert(mode)


def _deep_grey(samples: Array, reduction: int) -> Image.Image:
    scale = gain(samples)
    grey = cv2.cvtColor(samples, cv2.COLOR_RGB2GRAY) if samples.ndim == 3 else samples
    size = -(-grey.shape[1] // reduction), -(-grey.shape[0] // reduction)
    grey = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    return Image.fromarray(np.minimum(grey * np.float32(scale), 255))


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
