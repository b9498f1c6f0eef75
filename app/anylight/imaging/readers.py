"""The library that reads all of each format, and the memory that this takes.

Pillow reads these formats' headers. The bytes a pixel are measured: see `test_memory.py`.
"""

import io
import struct
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import cv2
import imagecodecs
import numpy as np
import simplejpeg
from PIL import ExifTags, Image
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile

from anylight.imaging.errors import UnsupportedImage
from anylight.imaging.rasters import Plan, Raster, Samples

_SCAN, _END = b"\xff\xda", b"\xff\xd9"
_MOST_SCANS = 100
"""Encoders write about ten. Each is a pass over the whole picture, however few its bytes."""
_ARRAYS = {"L": "GRAY", "RGB": "RGB"}
_PNG_DEPTH_AT = 24
_PNG_METADATA = (b"eXIf", b"Raw profile type exif", b"XML:com.adobe.xmp")


@dataclass(frozen=True)
class Wanted:
    """What a decoder may leave out."""

    reduction: int
    colour: bool


def with_pillow(image: ImageFile, data: bytes, working: float = 0) -> Plan:
    """`working` is the bytes a pixel that the decoder needs beside the image."""
    pixels = image.width * image.height
    kept = pixels * (1 if image.mode in ("1", "L", "P") else 4)

    def read() -> Raster:
        # In one piece, the decoder does not queue for the interpreter's lock after every 64 kB.
        image.decodermaxblock = len(data)
        image.load()
        if image.mode.startswith(("I", "F")):  # Pillow's conversions would clip these.
            return Raster(Samples(np.atleast_3d(np.asarray(image))), orientation_of(image))
        return Raster(image, orientation_of(image))

    return Plan(read, kept + working * pixels + len(data), kept)


def _jpeg(image: ImageFile, data: bytes, wanted: Wanted) -> Plan:
    assert isinstance(image, JpegImageFile)
    assert image.fp
    (width, height), start = image.size, image.fp.tell()
    end = data.find(_END, start)
    coefficients = 0.0
    # Unless one scan has every channel in full, all the coefficients are held until the last.
    if "progressive" in image.info or not data.startswith(_SCAN, start - 8 - 2 * image.layers):
        if data.count(_SCAN, start, end) >= _MOST_SCANS:
            raise UnsupportedImage(f"The JPEG has more than {_MOST_SCANS} scans.")
        shares = [across * down for _, across, down, _ in image.layer]
        coefficients = 2 * width * height * sum(shares) / max(shares)
    size = max(width // wanted.reduction, 1), max(height // wanted.reduction, 1)
    image.draft(None if wanted.colour else "L", size)
    plan = with_pillow(image, data)

    def read() -> Raster:
        if image.mode in _ARRAYS and orientation_of(image) == 1:
            # A camera's frame goes straight into an array. Pillow forgives more, so has the rest.
            with suppress(ValueError):
                least = {"min_width": image.width, "min_height": image.height}
                values = simplejpeg.decode_jpeg(data, _ARRAYS[image.mode], strict=True, **least)
                if values.shape[1::-1] == image.size:
                    return Raster(Samples(values), 1)
        if end < 0:
            # Some cameras leave out the end mark. With one added, Pillow would fill in whatever
            # else is missing with grey, so a strict decoder first checks that nothing is.
            with suppress(ValueError):
                simplejpeg.decode_jpeg(data + _END, "GRAY", min_factor=8, strict=True)
                image.fp = io.BytesIO(data + _END)
        return plan.read()

    mending = 2 * len(data) if end < 0 else 0
    reduction = next(by for by in (1, 2, 4, 8) if image.size == (-(-width // by), -(-height // by)))
    return Plan(read, plan.peak + coefficients + mending, plan.kept, reduction)


def _png(image: ImageFile, data: bytes, _: Wanted) -> Plan:
    if data[_PNG_DEPTH_AT] <= 8:
        # An animation has a second canvas.
        return with_pillow(image, data, 4 if getattr(image, "is_animated", False) else 0)
    channels = len(image.getbands()) + ("transparency" in image.info)
    size = 2 * max(channels, 2) * image.width * image.height

    def read() -> Raster:
        # To reach metadata at the end, Pillow decodes the whole picture.
        orientation = orientation_of(image) if any(mark in data for mark in _PNG_METADATA) else 1
        image.close()
        return Raster(Samples(np.atleast_3d(imagecodecs.png_decode(data))), orientation)

    return Plan(read, size + len(data), size)


def _netpbm(image: ImageFile, data: bytes, _: Wanted) -> Plan:
    """Pillow rounds deep colour to 8 bits, and reads text and odd depths a sample at a time."""
    size = (6 if image.mode == "RGB" else 4) * image.width * image.height

    def read() -> Raster:
        # OpenCV takes text with no final newline for a truncated file.
        values = cv2.imdecode(np.frombuffer(data + b"\n", np.uint8), cv2.IMREAD_UNCHANGED)
        if values is None:
            raise ValueError("OpenCV could not decode the image")
        return Raster(Samples(np.atleast_3d(values)[..., ::-1]), 1)

    if image.tile[0].codec_name == "raw" and image.mode in ("1", "L", "RGB"):
        return with_pillow(image, data)
    return Plan(read, 2 * (size + len(data)), size)


def _heif(image: ImageFile, data: bytes, _: Wanted) -> Plan:
    as_phones_save = image.info.get("chroma") == 420 and image.mode == "RGB"
    deep = image.info.get("bit_depth", 8) > 8
    working = (5.25 if deep else 4.5) if as_phones_save else (16 if deep else 10)
    return with_pillow(image, data, working)


def _avif(image: ImageFile, data: bytes, _: Wanted) -> Plan:
    """Pillow does not tell the depth or the chroma, so this allows for the largest."""
    plan = with_pillow(image, data, 4 * len(image.getbands()))
    return Plan(plan.read, plan.peak, plan.peak)


def _plain(image: ImageFile, data: bytes, _: Wanted) -> Plan:
    return with_pillow(image, data, 2)


READERS: dict[str, Callable[[ImageFile, bytes, Wanted], Plan]] = {
    "JPEG": _jpeg,
    "MPO": _jpeg,
    "PNG": _png,
    "PPM": _netpbm,
    "HEIF": _heif,
    "AVIF": _avif,
    "GIF": _plain,
    "BMP": _plain,
}


def orientation_of(image: Image.Image) -> int:
    if image.format == "TIFF":  # Pillow has turned it already.
        return 1
    try:
        orientation = image.getexif().get(ExifTags.Base.Orientation)
    except SyntaxError, ValueError, struct.error:  # Viewers show such a photo as it is stored.
        return 1
    return orientation if isinstance(orientation, int) else 1
