"""Which pixels are noise: the paper's relative residue, beyond what the enrolled lights explain."""

from dataclasses import dataclass

import cv2
import numpy as np

from anylight.arrays import Array, Floats, Mask, Shape
from anylight.inspection.backdrop import usual_grey
from anylight.inspection.grids import resized
from anylight.inspection.leeway import cell_residues, sharp

THRESHOLD = 0.08
"""The paper's θ. It is lower than the paper's, as the leeway is added to it."""

_DARK, _ON_BACKDROP = 0.4, 1.5
"""Residues are relative to at least this share of the usual grey, or sensor noise would be huge."""
_LIT = 0.3
_NEVER = 1e6

_SHARP_LEEWAY, _BROAD_LEEWAY = 5, 0.6
"""Multiples of the residue that is expected in a place."""
_SHADOWY, _SHADOW_LEEWAY = 0.06, 3
"""An expected residue past this share of the usual grey is a shadow that comes and goes whole."""
_SHADOW_REACH = np.ones((11, 11), np.uint8)
_SHARP_GRAIN, _GUESSED_GRAIN = 2, 4
"""Multiples of the image's typical residue."""
_EDGE = 0.2
"""Of the projection's range among neighbouring pixels: for focus, compression and registration."""

_THIN, _DEEP = 0.18, 0.5
"""Added to θ for a mark too thin to be a patch, and for a lone dark one, which gets less leeway."""
_STAIN_CELLS, _PATCH_PIXELS, _SPECK_PIXELS = 6, 6, 4
_MOST = 0.6
_SURROUNDINGS, _CROWDED, _LINE_PIXELS = 15, 45, 22
"""A mark is alone if a square of this side holds under so many dark pixels. A line has the last."""
_LINE_LEEWAY = 0.48
_SHARP_OUTLINE, _BROAD_OUTLINE, _OUTLINE_CAP = 0.25, 0.6, 0.15
"""Noise extends as far as the residue passes θ and these shares of the leeways."""
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Expectation:
    """What the model says of an image. All but the projection are on the image's grid of cells."""

    projection: Floats
    residues: Floats
    """(2, rows, columns), from `Leeway.under`."""
    backdrop: Mask
    part: Mask
    known: Mask
    """False where the image shows more than the enrolled ones did."""
    trusted: Mask
    """What the light was fitted to."""
    guessed: bool


def find_defects(image: Floats, expected: Expectation, threshold: float) -> Mask:
    """A thin mark must be strong, and a faint one wide. Each is then followed to its outline."""
    projection, grid = expected.projection, expected.known.shape
    residue = image - projection
    change, shading = resized(residue, grid), resized(projection, grid)
    size = sharp(residue, change)
    usual, seen = usual_grey(shading * expected.part), cell_residues(size, change)
    lit = expected.part & expected.known & expected.trusted & (shading > _LIT * usual)
    sharp_leeway, broad_leeway = _leeways(seen, expected, lit, usual)
    floor = np.where(expected.backdrop, _ON_BACKDROP * usual, _DARK * usual).astype(np.float32)
    floor[~expected.known | expected.backdrop & (change < 0)] = _NEVER
    stains = _stains(change, threshold * np.maximum(shading, floor) + broad_leeway)

    noise = np.zeros(image.shape, bool)
    if window := _window(seen.sum(axis=0) > threshold * floor, image.shape):
        scale = np.maximum(projection[window], resized(floor, image.shape)[window])
        edges = cv2.morphologyEx(projection[window], cv2.MORPH_GRADIENT, _NEIGHBOURS)
        leeway = cv2.scaleAdd(edges, _EDGE, resized(sharp_leeway, image.shape)[window])
        stained = cv2.resize(_bytes(stains), image.shape[::-1], None, 0, 0, cv2.INTER_NEAREST)
        slack = np.maximum(
            _SHARP_OUTLINE * leeway, _BROAD_OUTLINE * resized(broad_leeway, image.shape)[window]
        )
        shares = (np.divide(each, scale) for each in (residue[window], size[window], leeway, slack))
        noise[window] = _marks(stained[window] > 0, threshold, *shares)
    return noise


def _marks(
    stained: Mask, threshold: float, residue: Floats, size: Floats, leeway: Floats, slack: Floats
) -> Mask:
    """From relative residues, pixel by pixel. `slack` is the leeway of an outline."""
    excess = size - leeway
    cores = stained | (excess > threshold + _THIN)
    cores |= _filled(excess > threshold, _PATCH_PIXELS)
    cores |= _lone_marks(residue, threshold + _DEEP, size, leeway)
    if not cores.any():
        return cores
    outline = threshold + np.minimum(slack, _OUTLINE_CAP)
    smoothed = cv2.GaussianBlur(residue, (3, 3), 0)
    # Each sign apart, or a dark scratch would take in a highlight beside it.
    brighter = _grown(cores, np.minimum(residue, smoothed) > outline)
    darker = _grown(cores, np.maximum(residue, smoothed) < -outline)
    return cv2.morphologyEx(_bytes(brighter | darker), cv2.MORPH_CLOSE, _NEIGHBOURS).view(np.bool_)


def _window(cells: Mask, shape: Shape) -> tuple[slice, ...] | None:
    """The pixels in and around those cells, which spares work on an empty backdrop."""
    left, top, width, height = cv2.boundingRect(cv2.dilate(_bytes(cells), _NEIGHBOURS))
    spans = zip((top, left), (top + height, left + width), shape, cells.shape, strict=True)
    window = tuple(slice(first * side // n, last * side // n) for first, last, side, n in spans)
    return window if width else None


def _leeways(seen: Floats, expected: Expectation, lit: Mask, usual: float) -> tuple[Floats, Floats]:
    """How far a sharp and a broad residue may stray in each cell, in grey levels.

    The further this light is from the enrolled ones, the more the whole part misses by, and the
    more any one place may. The image's own grain counts everywhere.
    """
    residues, cells = usual * expected.residues, np.flatnonzero(lit)[::3]
    typical, foreseen = (each.reshape(2, -1)[:, cells] for each in (seen, residues))
    novelty, grain = np.sqrt(_medians(typical / (foreseen + 0.005 * usual))), _medians(typical)
    grain *= _GUESSED_GRAIN if expected.guessed else 1
    sharp_nearby = cv2.blur(cv2.dilate(residues[0], _NEIGHBOURS), (3, 3))
    # The thin edge of a shadow cannot pass for a stain, so it buys no leeway here.
    broad_nearby = cv2.medianBlur(residues[1], 5)
    # A broad highlight has no sharp edge near it, as a shadow has.
    edged = np.minimum(broad_nearby, 2 * cv2.dilate(residues[0], _SHADOW_REACH))
    shadows = _SHADOW_LEEWAY * np.maximum(edged - _SHADOWY * usual, 0)
    return (
        np.maximum(_SHARP_LEEWAY * novelty[0] * sharp_nearby, _SHARP_GRAIN * grain[0]),
        _BROAD_LEEWAY * novelty[1] * broad_nearby + shadows + grain[1],
    )


def _stains(change: Floats, limit: Floats) -> Mask:
    """Where most cells around are too bright, or most are too dark."""
    brighter, darker = (_count(cells, _STAIN_CELLS) for cells in (change > limit, change < -limit))
    return np.asarray(np.maximum(brighter, darker) >= _MOST * _STAIN_CELLS**2)


def _lone_marks(relative: Floats, depth: float, size: Floats, leeway: Floats) -> Mask:
    """Dark specks and lines with nothing dark beside them. A shadow adjoins what casts it."""
    deep = relative < -depth
    marks = _filled(deep, _SPECK_PIXELS)
    strong = deep & (size > _LINE_LEEWAY * leeway)
    if np.count_nonzero(strong) >= _LINE_PIXELS:
        marks |= deep & (_count(strong, _SURROUNDINGS) >= _LINE_PIXELS)
    if marks.any():
        marks &= _count(relative < -2 / 3 * depth, _SURROUNDINGS) < _CROWDED
    return marks


def _grown(cores: Mask, outlined: Mask) -> Mask:
    """The stretches of `outlined` that hold a core."""
    if not (cores := cores & outlined).any():
        return cores
    count, labels = cv2.connectedComponents(_bytes(outlined), connectivity=4)
    chosen, places = np.zeros(count, bool), np.asarray(labels, np.int32)
    chosen[places[cores]] = True
    return chosen.take(places)


def _filled(mask: Mask, side: int) -> Mask:
    """The centres of the squares that lie wholly in the mask."""
    return cv2.erode(_bytes(mask), np.ones((side, side), np.uint8)).view(np.bool_)


def _count(mask: Mask, side: int) -> Array:
    return cv2.boxFilter(_bytes(mask), -1, (side, side), normalize=False)


def _bytes(mask: Mask) -> Array:
    return mask.view(np.uint8)


def _medians(rows: Floats) -> Floats:
    """Of each row, or 0 if they are empty."""
    if not rows.size:
        return np.zeros(len(rows), np.float32)
    return np.partition(rows, rows.shape[1] // 2)[:, rows.shape[1] // 2]
