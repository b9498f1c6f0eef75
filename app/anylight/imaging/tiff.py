"""TIFF. tifffile reads samples of any depth and layout; Pillow, the other colour models."""

import io
import math

import numpy as np
from PIL import Image, UnidentifiedImageError
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffFile, TiffPage

from anylight.arrays import Array
from anylight.imaging.errors import UnsupportedImage
from anylight.imaging.rasters import Plan, Raster, Samples
from anylight.imaging.readers import with_pillow

_CHANNELS = {
    PHOTOMETRIC.MINISWHITE: 1,
    PHOTOMETRIC.MINISBLACK: 1,
    PHOTOMETRIC.RGB: 3,
    PHOTOMETRIC.SEPARATED: 4,
}
# Of tifffile's many codecs, these unpack no more than the header has declared.
_COMPRESSIONS = (
    COMPRESSION.NONE,
    COMPRESSION.LZW,
    COMPRESSION.ADOBE_DEFLATE,
    COMPRESSION.DEFLATE,
    COMPRESSION.PACKBITS,
    COMPRESSION.LZMA,
    COMPRESSION.ZSTD,
)
_MOST_SEGMENTS = 2**18
_READ_BYTES = 2**22


def first_page(data: bytes) -> TiffPage:
    # For these microscopes' files, tifffile would read every page's header.
    return TiffFile(io.BytesIO(data), is_lsm=False, is_ndpi=False, is_scanimage=False).pages.first


def plan(page: TiffPage, data: bytes) -> Plan:
    if page.dtype is None or page.dtype.kind not in "buif" or page.imagedepth != 1:
        raise _unsupported(page)
    if math.prod(page.chunked) > _MOST_SEGMENTS:
        raise UnsupportedImage(f"The TIFF is cut into more than {_MOST_SEGMENTS:,} pieces.")
    segment = math.prod(page.chunks) * page.dtype.itemsize
    depth = np.min(page.bitspersample)
    plain = page.photometric in _CHANNELS and page.compression in _COMPRESSIONS
    if plain and (depth > 8 or (depth == 8 and page.photometric != PHOTOMETRIC.SEPARATED)):
        peak = page.nbytes + 2 * segment + 2 * sum(page.databytecounts)
        return Plan(lambda: _read(page), peak, page.nbytes)
    if depth > 8:
        raise _unsupported(page)
    try:
        pillows = with_pillow(Image.open(io.BytesIO(data), formats=["TIFF"]), data)
    except UnidentifiedImageError:
        raise _unsupported(page) from None
    turning = pillows.kept if _orientation(page) != 1 else 0
    return Plan(pillows.read, pillows.peak + turning + 2 * segment, pillows.kept)


def _read(page: TiffPage) -> Raster:
    if len(page.dataoffsets) < math.prod(page.chunked) or not all(page.databytecounts):
        raise ValueError("tifffile would fill in the missing pieces with black")
    planes = page.asarray(squeeze=False, maxworkers=1, buffersize=_READ_BYTES)[:, 0]
    values = planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)
    channels = _CHANNELS[PHOTOMETRIC(page.photometric)]
    if values.shape[2] < channels:
        raise ValueError("There are too few samples for the colour model")
    full = 1 if values.dtype.kind == "f" else 2 ** (page.bitspersample - _is_signed(values)) - 1
    if page.photometric in (PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.SEPARATED):
        # What black ink lets through then dims the colours, just as opacity does.
        ink = values[..., :channels]
        np.subtract(full, ink, out=ink)
    # Associated opacity is in the colours already, and other extras are not opacity.
    has_opacity = page.extrasamples[:1] in ((), (EXTRASAMPLE.UNASSALPHA,))
    return Raster(Samples(values[..., : min(channels + has_opacity, 4)], full), _orientation(page))


def _is_signed(values: Array) -> bool:
    return bool(values.dtype.kind == "i")


def _orientation(page: TiffPage) -> int:
    orientation = page.tags.valueof("Orientation")
    return orientation if isinstance(orientation, int) else 1


def _unsupported(page: TiffPage) -> UnsupportedImage:
    model, packing = (
        getattr(tag, "name", "unknown") for tag in (page.photometric, page.compression)
    )
    kind = f"{np.max(page.bitspersample)}-bit {model}, with compression {packing}"
    return UnsupportedImage(f"This kind of TIFF cannot be read ({kind}).")
