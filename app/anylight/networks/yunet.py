"""YuNet (Wu, Peng and Yu 2023): the faces in a picture at one scale, with five landmarks each."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from anylight.arrays import Array, Floats
from anylight.networks.engine import Network

_STRIDES = (8, 16, 32)
_SAME_FACE = 0.3
"""The overlap, as intersection over union, above which two boxes hold one face."""
_MOST_ANCHORS = 3000
"""Bounds the work of suppressing overlaps in a picture that is tiled with faces."""


@dataclass(frozen=True, eq=False)
class Hit:
    """In pixels, with (0, 0) at the outer corner of the first."""

    score: float
    centre: Floats
    size: Floats
    landmarks: Floats
    """The eyes, the tip of the nose and the corners of the mouth, left to right: (5, 2)."""


class YuNet:
    """It sees faces from about 10 to 300 pixels wide."""

    def __init__(self, onnx: bytes, threads: int) -> None:
        self._network = Network(onnx, threads, bgr=True)

    def __call__(self, rgb: Array, least_score: float) -> list[Hit]:
        """Best first."""
        below, beside = (-side % _STRIDES[-1] for side in rgb.shape[:2])
        padded = cv2.copyMakeBorder(rgb, 0, below, 0, beside, cv2.BORDER_CONSTANT)
        outputs = self._network(padded)
        parts = [
            _decoded(outputs[level :: len(_STRIDES)], stride, padded.shape[1], least_score)
            for level, stride in enumerate(_STRIDES)
        ]
        scores, centres, sizes, landmarks = map(np.concatenate, zip(*parts, strict=True))
        boxes = np.hstack([centres - sizes / 2, sizes])
        kept = cv2.dnn.NMSBoxes(boxes.tolist(), scores.tolist(), 0, _SAME_FACE, top_k=_MOST_ANCHORS)
        return [Hit(float(scores[n]), centres[n], sizes[n], landmarks[n]) for n in kept]


def _decoded(
    outputs: Sequence[Floats],
    stride: int,
    width: int,
    least_score: float,
) -> tuple[Floats, Floats, Floats, Floats]:
    """Each anchor of a grid gives offsets from itself, in strides."""
    classes, objects, boxes, points = outputs
    scores = np.sqrt(classes.ravel() * objects.ravel())
    at = np.flatnonzero(scores >= least_score)
    anchors = np.stack(np.divmod(at, width // stride)[::-1], axis=1)
    centres, sizes = anchors + boxes[0, at, :2], np.exp(boxes[0, at, 2:])
    landmarks = anchors[:, None] + points[0, at].reshape(-1, 5, 2)
    return scores[at], stride * centres, stride * sizes, stride * landmarks
