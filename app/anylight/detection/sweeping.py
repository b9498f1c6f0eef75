"""Leads: where YuNet sees anything of a face in reduced copies of a picture."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from math import ceil, sqrt
from typing import NamedTuple

import cv2
import numpy as np

from anylight.arrays import Array
from anylight.imaging.picture import Picture
from anylight.imaging.resampling import cut_out, exposed_for, reduced
from anylight.networks.loading import CLOSE_UP
from anylight.networks.yunet import Hit, YuNet
from anylight.networks.yunet_graph import STRIDES

_LEAD, _TINY_LEAD, _TINY = 0.25, 0.08, 24
"""A face of 12 pixels scores little, but clutter of that size seldom scores at all."""
_UPRIGHT_SCALE, _SIDEWAYS_SCALE = 2, 4
_MOST_SWEPT = 750_000
_STEP = 4
_LARGEST_SEEN = 256
_SMALL_PICTURE, _COARSEST = 160, 96
_SIDEWAYS_LENGTH, _SIDEWAYS_BREADTH = 160, 120
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


class _View(NamedTuple):
    """`spin * point + shift` takes its points to the picture."""

    pixels: Array
    room: int
    """Black on every side, which a face that fills a small picture needs."""
    spin: complex
    shift: complex = 0


def finest_level(picture: Picture) -> Array:
    """The exposed copy from which every sweep starts: half size, as a rule."""
    rows, columns = picture.pixels.shape
    scale = max(_UPRIGHT_SCALE * columns / picture.width, sqrt(rows * columns / _MOST_SWEPT))
    return exposed_for(reduced(picture.richest, min(scale, max(rows, columns) / _SMALL_PICTURE)))


def upright_leads(picture: Picture, finest: Array, yunet: YuNet) -> list[Hit]:
    """In ever coarser copies too, for faces too large for the finest. Best first."""
    levels = [finest]
    while (side := min(levels[-1].shape[:2])) > _LARGEST_SEEN:
        levels.append(reduced(levels[-1], min(_STEP, side / _COARSEST)))
    views = [_View(one, _room(one, _SMALL_PICTURE), _scale(picture, one)) for one in levels]
    return _swept(views, yunet)


def glance(picture: Picture, close_up: YuNet) -> list[Hit]:
    """At the whole of a picture in one close-up, for faces from a tenth of its size."""
    spin = max(picture.pixels.shape) / CLOSE_UP
    view = cut_out(picture.richest, np.diag([spin, spin, 1]), CLOSE_UP)
    return [hit.mapped(spin, 0) for hit in close_up(exposed_for(view), _LEAD)]


def sideways_leads(picture: Picture, finest: Array, yunet: YuNet) -> list[Hit]:
    """For a file that lacks its EXIF turn. A close-up then finds the smaller faces' way up."""
    rows, columns = picture.pixels.shape
    scale = max(max(rows, columns) / _SIDEWAYS_LENGTH, min(rows, columns) / _SIDEWAYS_BREADTH)
    least = min(_SIDEWAYS_SCALE, max(rows, columns) / _COARSEST)
    level = reduced(finest, max(scale, least) / _scale(picture, finest))
    room, spin = _room(level, _COARSEST), _scale(picture, level)
    corners = {1: columns, 2: complex(columns, rows), 3: rows * 1j}
    views = [
        _View(cv2.rotate(level, turn), room, spin * 1j**quarters, corners[quarters])
        for quarters, turn in _TURNS.items()
    ]
    return _swept(views, yunet)


def _room(level: Array, small: int) -> int:
    side: int = min(level.shape[:2])
    return side // 4 if side <= small else 0


def _scale(picture: Picture, level: Array) -> float:
    return float(max(picture.pixels.shape) / max(level.shape[:2]))


def _swept(views: Sequence[_View], yunet: YuNet) -> list[Hit]:
    """Side by side on one sheet, for one call."""
    edges = [0, *accumulate(view.pixels.shape[1] + 2 * view.room for view in views)]
    height = max(len(view.pixels) + 2 * view.room for view in views)
    size = (ceil(side / STRIDES[-1]) * STRIDES[-1] for side in (height, edges[-1]))
    sheet = np.zeros((*size, 3), np.uint8)
    for view, edge in zip(views, edges, strict=False):
        rows, columns, _ = view.pixels.shape
        sheet[view.room :, edge + view.room :][:rows, :columns] = view.pixels
    leads = []
    for hit in yunet(sheet, _TINY_LEAD):
        if hit.score >= _LEAD or hit.size <= _TINY:
            n = bisect(edges[1:-1], hit.centre.real)
            view = views[n]
            corner = complex(edges[n] + view.room, view.room)
            leads.append(hit.mapped(view.spin, view.shift - view.spin * corner))
    return leads
