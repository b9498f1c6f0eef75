"""How much a picture can say of a face."""

from typing import NamedTuple

import cv2
import numpy as np

from anylight.arrays import Floats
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
        width=_WHOLE_FACE * float(np.hypot(*face.crop_to_original[:2, 0])),
        sharpness=_sharpness(grey),
        exposed=float(((grey > _EXPOSED[0]) & (grey < _EXPOSED[1])).mean()),
        colour=0.0 if chip is None else min(float(np.ptp(chip[_MIDDLE], axis=2).mean()) / 20, 1),
        yaw=detection.yaw,
        length=0.0 if embedding is None else float(np.linalg.norm(embedding)),
    )


def _sharpness(grey: Floats) -> float:
    root = np.sqrt(grey)
    fine, coarse = (cv2.GaussianBlur(root, (0, 0), spread) for spread in (0.6, 2))
    ratios = [
        (np.abs(np.diff(fine, 2, axis)).mean() + 1e-5)
        / (np.abs(np.diff(coarse, 2, axis)).mean() + 1e-4)
        for axis in (0, 1)
    ]
    return float(np.log(min(ratios)))
