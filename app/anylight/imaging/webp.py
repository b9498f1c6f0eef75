"""WebP. Pillow would set aside two whole canvases only to read the header, and copy them twice."""

import io
import struct

import imagecodecs
from PIL import Image

from anylight.imaging.rasters import Plan, Raster, Samples
from anylight.imaging.readers import orientation_of, with_pillow

_MOST_CHUNKS = 1000
_ANIMATION_BYTES = 17
_METADATA = {b"EXIF": "exif", b"XMP ": "xmp"}


def is_webp(data: bytes) -> bool:
    return data.startswith(b"RIFF") and data.startswith(b"WEBPVP8", 8)


def size(data: bytes) -> tuple[int, int]:
    """The first chunk has it: a lossless picture, a lossy one, or a list of features."""
    if data.startswith(b"VP8L", 12):
        [packed] = struct.unpack_from("<I", data, 21)
        return (packed & 0x3FFF) + 1, (packed >> 14 & 0x3FFF) + 1
    if data.startswith(b"VP8 ", 12):
        width, height = struct.unpack_from("<HH", data, 26)
        return width & 0x3FFF, height & 0x3FFF
    width, height = (
        int.from_bytes(side, "little") for side in struct.unpack_from("3s3s", data, 24)
    )
    return width + 1, height + 1


def plan(data: bytes) -> Plan:
    width, height = size(data)
    pixels, has_features = width * height, data.startswith(b"VP8X", 12)

    def first_frame() -> Raster:
        return with_pillow(Image.open(io.BytesIO(data), formats=["WEBP"]), data).read()

    def still() -> Raster:
        return Raster(Samples(imagecodecs.webp_decode(data)), _orientation(data))

    if has_features and data[20] & 0b10:
        return Plan(first_frame, _ANIMATION_BYTES * pixels + len(data), _ANIMATION_BYTES * pixels)
    # A lossless picture, or the opacity of a lossy one, is first decoded to 4 bytes a pixel.
    working = 0 if data.startswith(b"VP8 ", 12) else 4.25
    return Plan(still, (4 + working) * pixels + 2 * len(data), 4 * pixels)


def _orientation(data: bytes) -> int:
    holder, place = Image.Image(), 12
    for _ in range(_MOST_CHUNKS):
        if place + 8 > len(data):
            break
        name, length = struct.unpack_from("<4sI", data, place)
        if name in _METADATA:
            holder.info[_METADATA[name]] = data[place + 8 : place + 8 + length]
        place += 8 + length + length % 2
    return orientation_of(holder)
