"""Views, encoded for people to look at."""

from collections.abc import Sequence
from io import BytesIO

import cv2
import numpy as np
from PIL import Image

from anylight.arrays import Array

_GAP = 4
_GAP_GREY = 128
# Huffman coding of differences, with no search for repeats: the quickest that still compresses.
_QUICK_PNG = (
    *(cv2.IMWRITE_PNG_COMPRESSION, 1),
    *(cv2.IMWRITE_PNG_STRATEGY, cv2.IMWRITE_PNG_STRATEGY_RLE),
    *(cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_SUB),
)
_STORED_PNG = (
    *(cv2.IMWRITE_PNG_COMPRESSION, 0),
    *(cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE),
)
_STORED_PIXELS = 200 * 200
"""Compressing so small a view takes about as long as a local network needs for what it saves."""


def png(view: Array) -> bytes:
    """Encode grey or RGB values from 0 to 255, or a mask, which is white where true."""
    options = _STORED_PNG if view.size <= _STORED_PIXELS else _QUICK_PNG
    pixels = as_bytes(view) if view.ndim == 2 else cv2.cvtColor(as_bytes(view), cv2.COLOR_RGB2BGR)
    return cv2.imencode(".png", pixels, options)[1].tobytes()


def side_by_side(views: Sequence[Array]) -> Array:
    """Views of one height, in a row with grey bars between them. It is RGB if any is."""
    gap = np.full((len(views[0]), _GAP), _GAP_GREY, np.uint8)
    parts = [part for view in views for part in (gap, as_bytes(view))][1:]
    if any(part.ndim == 3 for part in parts):
        parts = [part if part.ndim == 3 else np.dstack([part] * 3) for part in parts]
    return np.hstack(parts)


def panel_of(files: Sequence[bytes]) -> bytes:
    """The PNG of some PNGs side by side."""
    return png(side_by_side([np.asarray(Image.open(BytesIO(file))) for file in files]))


def as_bytes(view: Array) -> Array:
    if view.dtype == np.uint8:
        return view
    if view.dtype == bool:
        return view.view(np.uint8) * np.uint8(255)
    return np.asarray(cv2.convertScaleAbs(np.maximum(view, 0))).reshape(view.shape)
