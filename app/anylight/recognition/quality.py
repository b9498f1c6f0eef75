"""How much a picture can say of a face."""

from math import hypot, log
from typing import NamedTuple

import cv2
import numpy as np

from anylight.arrays import Array, Floats
from anylight.detection.detections import Detection

_EXPOSED = (6, 250)
_WHOLE_FACE = 1.25
"""A face is so much wider than its aligned crop."""
_MIDDLE = np.s_[44:96:2, 36:76:2]


class Quality(NamedTuple):
    width: float
    """Of the face, in the upload's pixels."""
    sharpness: float
    """Fine detail against coarse, the worse of across and down, as a logarithm."""
    exposed: float
    """The share of the face that is neither black nor burnt out."""
    colour: float
    """From 0 for grey or infrared to 1."""
    yaw: float
    length: float
    """The embedding's, which falls when the face is hard to see. 0 without the networks."""


def assess(detection: Detection, embedding: Floats | None) -> Quality:
    face, grey = detection.face, detection.face.sample()
    chip = detection.chip
    return Quality(
        width=_WHOLE_FACE * hypot(*face.crop_to_original[:2, 0]),
        sharpness=_sharpness(grey),
        exposed=np.count_nonzero((grey > _EXPOSED[0]) & (grey < _EXPOSED[1])) / grey.size,
        colour=0.0 if chip is None else min(_saturation(chip[_MIDDLE]) / 20, 1),
        yaw=detection.yaw,
        length=0.0 if embedding is None else float(np.linalg.norm(embedding)),
    )


def _saturation(rgb: Array) -> float:
    channels = np.ascontiguousarray(rgb.transpose(2, 0, 1))
    return float((channels.max(axis=0) - channels.min(axis=0)).mean())


def _sharpness(grey: Floats) -> float:
    root = np.sqrt(grey)
    fine, coarse = (cv2.GaussianBlur(root, (0, 0), spread) for spread in (0.6, 2))
    pairs = (fine, coarse), (fine.T, coarse.T)
    return log(min((_bending(one) + 1e-5) / (_bending(other) + 1e-4) for one, other in pairs))


def _bending(image: Array) -> float:
    """The mean size of the second difference, downwards."""
    steps = image[1:] - image[:-1]
    return float(np.abs(steps[1:] - steps[:-1]).sum()) / steps[1:].size
