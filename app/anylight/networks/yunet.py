"""YuNet (Wu, Peng and Yu 2023): the faces in a picture at one scale, with five landmarks each."""

from dataclasses import dataclass
from functools import lru_cache
from math import log

import cv2
import numpy as np

from anylight.arrays import Array, Floats, Points
from anylight.networks.engine import Network
from anylight.networks.yunet_graph import STRIDES, streamlined

_SAME_FACE = 0.3
"""The overlap, as intersection over union, above which two boxes hold one face."""
_AGREEING = 0.2
"""How far two anchors' centres and sizes may differ, as a share of the size, to be averaged."""
_FAVOURING = 8
"""The power of its score that weighs an anchor."""
_MOST_ANCHORS = 2000
"""Bounds the work in a picture that is tiled with faces."""


@dataclass(frozen=True, eq=False)
class Hit:
    """Points are x + yj in pixels, with 0 at the outer corner of the first."""

    score: float
    centre: complex
    size: float
    """The longer side of its box."""
    landmarks: Points
    """The eyes, the tip of the nose and the corners of the mouth, left to right."""

    def mapped(self, spin: complex, shift: complex) -> Hit:
        """In another picture, to which `spin * point + shift` takes a point."""
        centre, landmarks = spin * self.centre + shift, spin * self.landmarks + shift
        return Hit(self.score, centre, abs(spin) * self.size, landmarks)

    def overlaps(self, other: Hit) -> bool:
        apart = abs(self.centre - other.centre)
        return apart < 0.35 * max(self.size, other.size) and 0.3 < self.size / other.size < 3.3


class YuNet:
    """It sees faces from about 10 to 300 pixels wide."""

    def __init__(self, onnx: bytes, threads: int, side: int = -1) -> None:
        self._network = Network(onnx, threads, side, streamlined)

    def __call__(self, rgb: Array, least_score: float) -> list[Hit]:
        """Best first. Each side of the picture is a multiple of the largest of STRIDES."""
        table = self._network(rgb)
        # A score is the geometric mean of two chances, so each must reach its square.
        at = np.flatnonzero(table[:, 1] >= -log(least_score**-2 - 1))
        if not len(at):
            return []
        at = at[np.argsort(-table[at, 1], kind="stable")[:_MOST_ANCHORS]]
        rows = table[at].astype(np.float64)
        odds_against = 1 + np.exp(-rows[:, :2])
        scores = (odds_against[:, 0] * odds_against[:, 1]) ** -0.5
        all_anchors, all_strides = _anchors(*rgb.shape[:2])
        anchors, strides = all_anchors[at, None], all_strides[at, None]
        points = (rows.view(np.complex128)[:, 1:] + anchors) * strides
        sizes = np.exp(rows[:, 4:6]) * strides
        boxes = np.concatenate([points[:, :1].view(np.float64) - sizes / 2, sizes], axis=1)
        best = cv2.dnn.NMSBoxes(boxes.tolist(), scores.tolist(), least_score, _SAME_FACE)
        return _averaged(np.asarray(best, np.intp), scores, points, sizes.max(axis=1))


def _averaged(best: Array, scores: Floats, points: Points, sizes: Floats) -> list[Hit]:
    """Several anchors see each face, and their mean places it better than the best of them."""
    centres, own_sizes = points[:, 0], sizes[best, None]
    apart = np.abs(centres[best, None] - centres) + np.abs(own_sizes - sizes) / 2
    weights = (apart < _AGREEING * own_sizes) * scores**_FAVOURING
    weights /= weights.sum(axis=1, keepdims=True)
    faces = zip(scores[best].tolist(), (weights @ sizes).tolist(), weights @ points, strict=True)
    return [Hit(score, complex(own[0]), size, own[2:]) for score, size, own in faces]


@lru_cache(maxsize=8)
def _anchors(height: int, width: int) -> tuple[Points, Floats]:
    """Each gives offsets from its place in a grid, and both are counted in the grid's stride."""
    grids = [np.add.outer(1j * np.arange(height // s), np.arange(width // s)) for s in STRIDES]
    strides = np.repeat(STRIDES, [grid.size for grid in grids])
    return np.concatenate(grids, axis=None), strides.astype(np.float64)
