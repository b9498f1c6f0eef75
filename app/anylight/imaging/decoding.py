"""From an uploaded file to upright grey pixels."""

import io

import numpy as np
from PIL import Image, ImageOps

from anylight.imaging.picture import Picture

MAX_PIXELS = 120_000_000


class UnreadableImage(ValueError):  # noqa: N818
    """A file that gives no picture. The message is the cause, without the file's name."""

    def __init__(self, code: str, cause: str) -> None:
        super().__init__(cause)
        self.code = code


class TooManyPixels(UnreadableImage):
    def __init__(self, cause: str) -> None:
        super().__init__("too_many_pixels", cause)


def decode(data: bytes, max_pixels: int = MAX_PIXELS) -> Picture:
    return Picture.of(np.asarray(_open(data, max_pixels).convert("L")))


def without_metadata(data: bytes, max_side: int | None = None) -> tuple[bytes, str]:
    image = _open(data, MAX_PIXELS).convert("RGB")
    if max_side:
        image.thumbnail((max_side, max_side))
    image.info.clear()
    image.save(out := io.BytesIO(), "PNG")
    return out.getvalue(), "image/png"


def _open(data: bytes, max_pixels: int) -> Image.Image:
    if not data:
        raise UnreadableImage("empty_file", "The file is empty.")
    try:
        image = Image.open(io.BytesIO(data))
        if image.width * image.height > max_pixels:
            raise TooManyPixels("The image has too many pixels.")
        return ImageOps.exif_transpose(image)
    except Image.UnidentifiedImageError as error:
        raise UnreadableImage("not_an_image", "The file is not an image.") from error
    except OSError as error:
        raise UnreadableImage("damaged_image", "The file is truncated or damaged.") from error
