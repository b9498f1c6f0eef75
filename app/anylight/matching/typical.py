"""Fitting the average face: whether a frame holds a face, and how to set it straight."""

import numpy as np
from numba import njit

from anylight.arrays import Floats
from anylight.matching.codes import CELLS, GRID, Band, respond
from anylight.matching.poses import WINDOW, PoseGrid, add_poses
from anylight.matching.reference import reference
from anylight.matching.refining import climb

BAND = Band(1)
"""So coarse that all faces look alike."""

_SIDE = BAND.side
_CELL = _SIDE // GRID
_GRID = PoseGrid.of(_SIDE, range(-12, 13, 4), (-0.14, -0.07, 0, 0.07, 0.14), reluctance=0.1)
_LIGHTS_TRIED = 3


def signs(log: Floats, seed: int = 0) -> Floats:
    """The codes of a log canvas as ±1, (8, side, side)."""
    return np.sign(respond(log, seed))


def faceness(log: Floats) -> float:
    """How well the average face fits the frame, give or take a pixel, under its best light.

    Coin tosses would give a spread of 1.
    """
    return float(_by_light(signs(log), 1).max())


def straighten(log: Floats) -> Floats:
    """The pose of the average face on a canvas that shows a face roughly in its frame."""
    codes = signs(log)
    lights = reference().typical[np.argsort(-_by_light(codes, 2))[:_LIGHTS_TRIED]]
    beyond = WINDOW // 2 - (codes.shape[1] - _SIDE) // 2
    fits = _correlate(np.pad(codes, [(0, 0), (beyond, beyond), (beyond, beyond)]), lights)
    totals = np.zeros((len(lights), len(_GRID.poses)), np.float32)
    for fit, total in zip(fits, totals, strict=True):
        add_poses(fit, _GRID.starts, total)
    light, pose = np.unravel_index((totals * _GRID.weights).argmax(), totals.shape)
    places = fits[light, :, : WINDOW**2].reshape(CELLS, WINDOW, WINDOW).copy()
    return climb(places, np.full((CELLS, 2), WINDOW // 2), _GRID.poses[pose], _SIDE)


def _by_light(codes: Floats, reach: int) -> Floats:
    typical, home = reference().typical, (codes.shape[1] - _SIDE) // 2
    near = range(home - reach, home + reach + 1)
    frames = np.array([codes[:, y : y + _SIDE, x : x + _SIDE] for y in near for x in near])
    fits = frames.reshape(len(frames), -1) @ typical.reshape(len(typical), -1).T
    return np.asarray(fits.max(axis=0))


@njit(cache=True, nogil=True, fastmath=True)
def _correlate(codes: Floats, lights: Floats) -> Floats:
    """Each light's cells at WINDOW × WINDOW places, in the layout of `add_poses`."""
    side = codes.shape[1]
    fits = np.zeros((len(lights), CELLS, WINDOW * (WINDOW + 1)), np.float32)
    # Whole rows of the canvas make one long loop. The places wanted are picked out afterwards.
    rows = np.empty(side * (WINDOW - 1) + WINDOW, np.float32)
    for light in range(len(lights)):
        for cell in range(CELLS):
            top, left = cell // GRID * _CELL, cell % GRID * _CELL
            rows[:] = 0
            for f in range(len(codes)):
                for y in range(top, top + _CELL):
                    a, b, c, d = lights[light, f, y, left : left + _CELL]
                    p = codes[f].ravel()[y * side + left :]
                    for at in range(len(rows)):
                        rows[at] += a * p[at] + b * p[at + 1] + c * p[at + 2] + d * p[at + 3]
            for at in range(WINDOW * WINDOW):
                fits[light, cell, at] = rows[at // WINDOW * side + at % WINDOW]
    return fits
