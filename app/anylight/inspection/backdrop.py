"""Telling a part from a plain backdrop, black or white."""

import cv2
import numpy as np

from anylight.arrays import Array, Floats, Mask

_DARK, _BRIGHT, _OUTSHONE = 0.25, 0.7, 0.6
"""Shares of the usual grey."""
_ALL_ROUND, _LEAST_PART = 0.9, 0.02


def usual_grey(image: Array) -> float:
    """The part's brightness. Pixels count by their energy, so a dark backdrop hardly does."""
    energy = np.square(image).ravel()
    return float(energy @ image.ravel() / (energy.sum() + 1e-12)) + 1e-6


def part_in(mean: Floats) -> Floats:
    """1 everywhere but on a backdrop that far outshines the part, and would set every scale."""
    usual = usual_grey(mean)
    bright = cv2.dilate(_from_border(mean > _BRIGHT * usual), np.ones((3, 3), np.uint8))
    border = np.concatenate([bright[0], bright[-1], bright[:, 0], bright[:, -1]])
    rest = np.asarray(1 - bright, np.float32)
    surrounded = border.mean() > _ALL_ROUND and rest.mean() > _LEAST_PART
    outshone = surrounded and usual_grey(mean * rest) < _OUTSHONE * usual
    return rest if outshone else np.ones_like(rest)


def dark_backdrop(mean: Floats) -> Floats:
    """1 on what is dark and reaches the border."""
    return _from_border(mean < _DARK * usual_grey(mean * part_in(mean)))


def _from_border(cells: Mask) -> Floats:
    _, labels = cv2.connectedComponents(np.pad(cells, 1, constant_values=True).view(np.uint8))
    return np.asarray(labels[1:-1, 1:-1] == labels[0, 0], np.float32)
