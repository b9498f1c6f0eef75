"""A moment of video, whose pixels are made only if they are wanted."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2

from anylight.arrays import Array

_LONGEST_SENT = 1920
_JPEG_QUALITY = 90


@dataclass(frozen=True)
class Frame:
    time: float
    """Seconds: into a file, or of Unix time for a live source."""
    pixels: Callable[[], Array] | None
    """Upright, as BGR. None while the camera is away."""


def jpeg(pixels: Array) -> bytes:
    if (scale := _LONGEST_SENT / max(pixels.shape[:2])) < 1:
        pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()
