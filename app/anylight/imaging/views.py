"""Grey views, encoded for people to look at."""

from collections.abc import Sequence

import cv2
import numpy as np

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
    """Encode grey values from 0 to 255, or a mask, which is white where true."""
    options = _STORED_PNG if view.size <= _STORED_PIXELS else _QUICK_PNG
    return cv2.imencode(".png", as_bytes(view), options)[1].tobytes()


def side_by_side(views: Sequence[Array]) -> Array:
    """Views of one height, in a row with grey bars between them."""
    gap = np.full((len(views[0]), _GAP), _GAP_GREY, np.uint8)
    return np.hstack([part for view in views for part in (gap, as_bytes(view))][1:])


def as_bytes(view: Array) -> Array:
    if view.dtype == np.uint8:
        return view
    if view.dtype == bool:
        return view.view(np.uint8) * np.uint8(255)
    return np.asarray(np.rint(np.clip(view, 0, 255)), np.uint8)
