"""Whatever a caller holds a picture in, as the name and the bytes of a file."""

import io
import os
from pathlib import Path
from typing import IO, Any, Protocol

lazy from PIL import Image, ImageOps


class Pixels(Protocol):
    """A NumPy array or a Pillow image."""

    @property
    def __array_interface__(self) -> Any: ...


File = str | os.PathLike[str] | bytes | tuple[str, bytes] | IO[bytes] | Pixels
"""A path, an image file's bytes, a file name with its bytes, a file open for reading bytes, a
Pillow image, or an array in grey, RGB or RGBA."""

_PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16", "I;16B")
_TIFF_MODES = ("I", "F")


def named_bytes(file: File) -> tuple[str, bytes]:
    if isinstance(file, tuple):
        return file
    if isinstance(file, bytes):
        return "image", file
    if isinstance(file, str | os.PathLike):
        return _base_name(file), Path(file).read_bytes()
    # Asked of the class, as Pillow's property would copy every pixel.
    if hasattr(type(file), "__array_interface__"):
        return _encoded(_as_image(file))
    read = getattr(file, "read", None)
    if read is None or isinstance(file, io.TextIOBase):
        raise TypeError(
            f"A {type(file).__name__} is not a picture. Give a path, bytes, a file opened with "
            "'rb', a Pillow image or a NumPy array."
        )
    name = getattr(file, "name", None)
    return _base_name(name) if isinstance(name, str) else "image", read()


def _base_name(path: str | os.PathLike[str]) -> str:
    return os.fsencode(Path(path).name).decode(errors="replace")


def _as_image(pixels: Any) -> Image.Image:
    if isinstance(pixels, Image.Image):
        return ImageOps.exif_transpose(pixels)
    if pixels.ndim == 3 and pixels.shape[2] == 1:
        pixels = pixels[..., 0]
    grey = pixels.ndim == 2 and pixels.dtype in ("uint8", "uint16")
    colour = pixels.ndim == 3 and pixels.shape[2] in (3, 4) and pixels.dtype == "uint8"
    if not (pixels.size and (grey or colour)):
        raise ValueError(
            f"An array of {pixels.dtype} with shape {pixels.shape} is not a picture. Give uint8 "
            "with shape (height, width), (height, width, 3) or (height, width, 4)."
        )
    return Image.fromarray(pixels)


def _encoded(image: Image.Image) -> tuple[str, bytes]:
    """Without loss, so that an array gets the answer that its file would."""
    kind, file = "tiff" if image.mode in _TIFF_MODES else "png", io.BytesIO()
    fitting = image if image.mode in _PNG_MODES + _TIFF_MODES else image.convert("RGB")
    fitting.save(file, kind, compress_level=1)
    return f"image.{kind}", file.getvalue()
