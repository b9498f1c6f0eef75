"""Grey views of a face, drawn for people to look at."""

from collections.abc import Sequence

import cv2
import numpy as np

from anylight.arrays import Array
from anylight.imaging.face import Face

MAX_SIDE = 1024
"""A view of a larger box is drawn smaller, in the box's proportions."""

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
    return cv2.imencode(".png", _bytes(view), options)[1].tobytes()


def side_by_side(views: Sequence[Array]) -> Array:
    """Views of one height, in a row with grey bars between them."""
    gap = np.full((len(views[0]), _GAP), _GAP_GREY, np.uint8)
    return np.hstack([part for view in views for part in (gap, _bytes(view))][1:])


def over_box(face: Face, view: Array) -> Array:
    """A view of the face's frame, redrawn to lie over its box in the uploaded picture."""
    box = face.box
    scale = min(1, MAX_SIDE / max(box.width, box.height))
    width, height = max(1, round(box.width * scale)), max(1, round(box.height * scale))
    drawn = face.over_box(_bytes(view), width, height)
    return _bytes(drawn > 127) if view.dtype == bool else drawn


def _bytes(view: Array) -> Array:
    if view.dtype == np.uint8:
        return view
    if view.dtype == bool:
        return view.view(np.uint8) * np.uint8(255)
    return np.asarray(np.rint(np.clip(view, 0, 255)), np.uint8)
