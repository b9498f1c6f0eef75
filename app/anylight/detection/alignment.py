"""From five landmarks to the aligned crop, and to the chip that the embedding takes."""

from cmath import phase, rect
from math import atan, degrees

import cv2
import numpy as np

from anylight.arrays import Array, Floats, Points
from anylight.detection.face import Face
from anylight.imaging.picture import Picture
from anylight.imaging.resampling import cut_out, exposed_for
from anylight.matching.transforms import ASPECT
from anylight.networks import sface

LANDMARKS = (
    np.array([0.203, 0.797, 0.5, 0.25, 0.75]) + np.array([23, 23, 53, 76, 76]) * 0.01j / ASPECT
)
"""Where YuNet puts them in the aligned crop of an average face, in units of its width."""

_MIDDLE = complex(LANDMARKS.mean())
_LEAST_SQUARES = np.linalg.pinv([LANDMARKS - _MIDDLE]).ravel()
_SQUARED = np.diag([1, 1 / ASPECT, 1])
_NARROWEST = 0.53
"""Of the longer side of a face's box. A frontal crop is about 0.59."""
_FAINT = 70
_METERED = np.s_[32:104, 28:84]


def matrix_of(spin: complex, shift: complex) -> Floats:
    """The 3×3 matrix that takes a point to `spin * point + shift`."""
    return np.array(
        [[spin.real, -spin.imag, shift.real], [spin.imag, spin.real, shift.imag], [0, 0, 1]]
    )


def spin_of(landmarks: Points) -> complex:
    """The turn and scale that best take LANDMARKS to these."""
    return complex(_LEAST_SQUARES @ landmarks)


def roll_of(landmarks: Points) -> float:
    return phase(spin_of(landmarks))


def crop_at(landmarks: Points, face_size: float = 0) -> Floats:
    """The matrix that `Face.cut` takes."""
    spin = spin_of(landmarks)
    # The landmarks of a turned or masked face huddle together, while its box keeps its size.
    spin = rect(max(abs(spin), _NARROWEST * face_size), phase(spin))
    return matrix_of(spin, complex(landmarks.sum() / len(landmarks)) - spin * _MIDDLE) @ _SQUARED


def yaw(landmarks: Points) -> float:
    """Roughly how far the head is turned aside, in degrees, by where the nose lies."""
    left_eye, right_eye, nose, *mouth = (landmarks / spin_of(landmarks)).real.tolist()
    aside = abs(nose - (left_eye + right_eye + sum(mouth)) / 4)
    return degrees(atan(1.8 * aside / max(right_eye - left_eye, 1e-3)))


def chip_of(picture: Picture, crop: Floats) -> Array:
    """The face as SFace takes it, exposed for the face and not for what is behind it."""
    return _exposed(cut_out(picture.richest, crop @ _CHIP_TO_CROP, sface.SIDE))


def chip_of_stored(face: Face) -> Array:
    """From the grey pixels that were kept around a face."""
    return _exposed(cut_out(face.pixels, face.crop_to_pixels @ _CHIP_TO_CROP, sface.SIDE))


def _exposed(chip: Array) -> Array:
    shown = exposed_for(chip, chip[_METERED])
    # Stretching a faint face stretches its noise and its JPEG blocks too.
    return cv2.GaussianBlur(shown, (0, 0), 1.1) if np.ptp(chip[_METERED]) < _FAINT else shown


_CHIP_TO_CROP = np.linalg.inv(crop_at(sface.LANDMARKS))
