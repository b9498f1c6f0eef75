"""Telling an image file by its content, and saying what is wrong with one that gives no picture."""

import io
import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import cv2
from PIL import Image
from pillow_heif import register_heif_opener

from anylight.imaging import webp
from anylight.imaging.errors import TooManyPixels, UnreadableImage
from anylight.imaging.limits import PIXEL_CEILING, check_size
from anylight.imaging.rasters import Plan
from anylight.imaging.readers import READERS, Wanted
lazy from anylight.imaging import tiff  # Its library would add 0.2 s to every start.

# Pillow knows many more, some of which run other programs. JPEG takes in MPO, and PPM takes in PGM.
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "WEBP", "TIFF", "AVIF", "HEIF")
_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_ADVICE = "Send a JPEG, PNG, WebP, HEIC, AVIF, GIF, BMP, TIFF, PGM or PPM file."
_MISTAKEN_FOR_IMAGES = {
    "a PDF document": (b"%PDF",),
    "a zip archive": (b"PK\x03\x04",),
    "a web page or an SVG drawing": (b"<", b"\xef\xbb\xbf<"),
    "an image written out as base64 text": (b"data:image/", b"/9j/", b"iVBORw0KGgo"),
    "a JPEG XL image": (b"\xff\x0a", b"\0\0\0\x0cJXL "),
}

register_heif_opener(depth_images=False, aux_images=False)
# Pillow refuses at twice this, before it sets memory aside for a GIF's first frame.
Image.MAX_IMAGE_PIXELS = PIXEL_CEILING // 2
# Odd metadata is the sender's affair, and a failure is raised: neither belongs in our log.
warnings.filterwarnings("ignore", module=r"PIL\.")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
for _library in ("tifffile", "imagecodecs"):
    logging.getLogger(_library).disabled = True


@dataclass(frozen=True)
class Header:
    format: str
    width: int
    height: int
    plan: Callable[[Wanted], Plan]


@contextmanager
def opened(data: bytes, max_pixels: int) -> Iterator[Header]:
    """Only the header is read. A failure to read the rest, in the block, is named."""
    if not data:
        raise UnreadableImage("empty_file", "The file is empty. Check that it was saved in full.")
    limit = min(max_pixels, PIXEL_CEILING)
    try:
        header = _header(data)
        check_size(header.width, header.height, limit)
        yield header
    except UnreadableImage, MemoryError:
        raise
    except Image.DecompressionBombError as error:
        raise TooManyPixels(f"The image has more pixels than the limit of {limit:,}.") from error
    except Exception as error:  # Each decoder has its own kinds, from SyntaxError to EOFError.
        raise _why_unreadable(data) from error


def _header(data: bytes) -> Header:
    if data.startswith(_TIFF_SIGNATURES):
        page = tiff.first_page(data)
        return Header("TIFF", page.imagewidth, page.imagelength, lambda _: tiff.plan(page, data))
    if webp.is_webp(data):
        return Header("WEBP", *webp.size(data), lambda _: webp.plan(data))
    image = Image.open(io.BytesIO(data), formats=_FORMATS)
    kind = str(image.format)
    return Header(kind, image.width, image.height, partial(READERS[kind], image, data))


def _why_unreadable(data: bytes) -> UnreadableImage:
    Image.init()
    for name in _FORMATS:
        _, accepts = Image.OPEN[name]
        if accepts and accepts(data[:16]):
            cause = f"The {name} file is truncated or damaged. Copy or export it again."
            return UnreadableImage("damaged_image", cause)
    start = data[:64].lstrip()
    kinds = (kind for kind, starts in _MISTAKEN_FOR_IMAGES.items() if start.startswith(starts))
    kind = next(kinds, "not an image of a known kind")
    return UnreadableImage("not_an_image", f"The file is {kind}. {_ADVICE}")
