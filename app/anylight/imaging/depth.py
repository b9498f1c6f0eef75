"""Images of more than 8 bits a sample, which Pillow's conversions would clip or round off."""

import cv2
import numpy as np
from PIL.ImageFile import ImageFile

from anylight.arrays import Array

_WHITES = (2**8 - 1, 2**10 - 1, 2**12 - 1, 2**16 - 1)

# A failure to decode is raised, and need not be printed as well.
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def deep_samples(image: ImageFile, data: bytes) -> Array | None:
    """Grey (rows, columns) or RGB (rows, columns, 3) values, or None if Pillow's 8 bits will do."""
    if _needs_opencv(image):
        # OpenCV takes a text PGM with no final newline for a truncated one.
        samples = _from_opencv(data + b"\n" if data.startswith((b"P2", b"P3")) else data)
    elif image.mode.startswith(("I", "F")):
        samples = np.asarray(image)
    else:
        return None
    if samples.dtype.kind == "u":
        return samples.astype(samples.dtype.newbyteorder("="), copy=False)
    return np.asarray(np.nan_to_num(samples.astype(np.float32), copy=False, posinf=0).clip(0))


def gain(samples: Array) -> float:
    """What takes the samples to the range 0 to 255.

    Cameras put 10 or 12 bits in a 16-bit file and do not say so, so the brightest sample tells.
    """
    brightest = float(samples.max())
    whites = (1, *_WHITES) if samples.dtype.kind == "f" else _WHITES
    return 255 / next((white for white in whites if white >= brightest), brightest)


def _needs_opencv(image: ImageFile) -> bool:
    """Pillow drops the low byte of 16-bit colour, and reads odd PPM depths a sample at a time."""
    if image.format == "PPM":
        return image.tile[0].codec_name != "raw"
    return image.mode in ("RGB", "RGBA") and any(
        layout in str(tile.args) for tile in image.tile[:1] for layout in (";16B", ";16L", ";16N")
    )


def _from_opencv(data: bytes) -> Array:
    samples = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if samples is None:
        raise ValueError("OpenCV could not decode the image")
    if samples.ndim == 2:
        return samples
    colour = cv2.cvtColor(samples, cv2.COLOR_BGR2RGB)
    if samples.shape[2] == 4:
        opacity = cv2.cvtColor(samples[..., 3], cv2.COLOR_GRAY2RGB)
        cv2.multiply(colour, opacity, colour, scale=1 / np.iinfo(samples.dtype.name).max)
    return colour
