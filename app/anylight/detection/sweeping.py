"""Leads: where YuNet sees anything of a face in reduced copies of a picture."""

from collections.abc import Sequence
from math import ceil, sqrt
from typing import NamedTuple

import cv2
import numpy as np

from anylight.arrays import Array
from anylight.imaging.resampling import exposed_for, reduced
from anylight.networks.yunet import Hit, YuNet
from anylight.networks.yunet_graph import STRIDES

_LEAD = 0.08
"""Clutter seldom scores this, and a face of 12 pixels nearly always does."""
_UPRIGHT_SCALE, _SIDEWAYS_SCALE = 2, 3
_MOST_SWEPT = 1_500_000
_STEP = 4
_LARGEST_SEEN = 160
_COARSEST = 80
_SMALL_PICTURE = 128
_SIDEWAYS_SWEEP = 214
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


class _View(NamedTuple):
    """`spin * point + shift` takes its points to the picture."""

    pixels: Array
    room: int
    """Black on every side, which a face that fills its picture needs."""
    spin: complex
    shift: complex = 0


def upright_leads(source: Array, original_width: int, yunet: YuNet) -> list[Hit]:
    """At half size for small faces, and ever coarser for those too large to be seen in that."""
    rows, columns = source.shape[:2]
    scale = max(_UPRIGHT_SCALE * columns / original_width, sqrt(rows * columns / _MOST_SWEPT))
    levels = [exposed_for(reduced(source, min(scale, max(rows, columns) / _SMALL_PICTURE)))]
    while (side := min(levels[-1].shape[:2])) > _LARGEST_SEEN:
        levels.append(reduced(levels[-1], min(_STEP, side / _COARSEST)))
    views = [_View(level, 0, _scale(source, level)) for level in levels]
    return _swept([*views[:-1], views[-1]._replace(room=side // 4)], yunet)


def sideways_leads(source: Array, yunet: YuNet) -> list[Hit]:
    """For a file that lacks its EXIF turn. A close-up then finds the smaller faces' way up."""
    rows, columns = source.shape[:2]
    scale = max(max(rows, columns) / _SIDEWAYS_SWEEP, min(rows, columns) / _LARGEST_SEEN)
    level = exposed_for(reduced(source, max(scale, min(_SIDEWAYS_SCALE, min(rows, columns) / 80))))
    side = min(level.shape[:2])
    corners = {1: columns, 2: complex(columns, rows), 3: rows * 1j}
    views = [
        _View(cv2.rotate(level, turn), side // 4 * (side < 120), _scale(source, level) * 1j**n, corners[n])
        for n, turn in _TURNS.items()
    ]
    return _swept(views, yunet)


def _scale(source: Array, level: Array) -> float:
    return float(max(source.shape[:2]) / max(level.shape[:2]))


def _swept(views: Sequence[_View], yunet: YuNet) -> list[Hit]:
    """Side by side on one sheet, for one call."""
    edges = np.cumsum([0] + [view.pixels.shape[1] + 2 * view.room for view in views]).tolist()
    height = max(len(view.pixels) + 2 * view.room for view in views)
    size = (ceil(side / STRIDES[-1]) * STRIDES[-1] for side in (height, edges[-1]))
    sheet = np.zeros((*size, 3), np.uint8)
    for (pixels, room, *_), left in zip(views, edges, strict=False):
        sheet[room : room + len(pixels), left + room : left + room + pixels.shape[1]] = pixels
    leads = []
    for hit in yunet(sheet, _LEAD):
        n = sum(hit.centre.real >= edge for edge in edges[1:-1])
        _, room, spin, shift = views[n]
        leads.append(hit.mapped(spin, shift - spin * complex(edges[n] + room, room)))
    return leads
