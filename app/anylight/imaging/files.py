"""Telling an image file by its content, and saying what is wrong with one that gives no picture."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageFile
from pillow_heif import register_heif_opener

PIXEL_CEILING = 256_000_000
"""No limit can be set higher than this."""

_LONGEST_SIDE = 65_535
# Pillow knows many more, some of which run other programs. JPEG takes in MPO, and PPM takes in PGM.
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "WEBP", "TIFF", "AVIF", "HEIF")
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
# It also warns of odd metadata, which is the sender's affair and does not belong in our log.
warnings.filterwarnings("ignore", module=r"PIL\.")


class UnreadableImage(ValueError):
    """A file that gives no picture. The message is the cause, without the file's name."""

    def __init__(self, code: str, cause: str) -> None:
        super().__init__(cause)
        self.code = code


class TooManyPixels(UnreadableImage):
    def __init__(self, cause: str) -> None:
        super().__init__("too_many_pixels", f"{cause} Send a smaller copy.")


@contextmanager
def opened(data: bytes, max_pixels: int) -> Iterator[ImageFile.ImageFile]:
    """The image with only its header read. A failure to read the rest, in the block, is named."""
    if not data:
        raise UnreadableImage("empty_file", "The file is empty. Check that it was saved in full.")
    limit = min(max_pixels, PIXEL_CEILING)
    try:
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        _check_size(image.width, image.height, limit)
        # In one piece, the decoder does not queue for the interpreter's lock after every 64 kB.
        image.decodermaxblock = len(data)
        yield image
    except (UnreadableImage, MemoryError):
        raise
    except Image.DecompressionBombError as error:
        raise TooManyPixels(f"The image has more pixels than the limit of {limit:,}.") from error
    except Exception as error:  # Each decoder has its own kinds, from SyntaxError to EOFError.
        raise _why_unreadable(data) from error


def _check_size(width: int, height: int, limit: int) -> None:
    size = f"The image is {width:,} × {height:,} pixels"
    if width * height > limit:
        raise TooManyPixels(f"{size}, and the limit is {limit:,} in all.")
    if max(width, height) > _LONGEST_SIDE:
        raise TooManyPixels(f"{size}, and the limit is {_LONGEST_SIDE:,} on a side.")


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
