"""From five landmarks to the aligned crop, and to the chip that the embedding takes."""

import cv2
import numpy as np

from anylight.arrays import Array, Floats
from anylight.detection.face import Face
from anylight.imaging.picture import Picture
from anylight.imaging.resampling import cut_out, exposed_for
from anylight.matching.transforms import ASPECT
from anylight.networks import sface

LANDMARKS = np.array([(0.203, 0.23), (0.797, 0.23), (0.5, 0.53), (0.25, 0.76), (0.75, 0.76)])
"""Where YuNet puts them in the aligned crop of an average face."""

_SQUARED = np.diag([1, 1 / ASPECT, 1])
_FAINT = 70
_METERED = np.s_[32:104, 28:84]


def similarity(source: Floats, target: Floats) -> Floats:
    """The shift, turn and scale that best take some points (n, 2) to others, as a 3×3 matrix."""
    a, b = source @ (1, 1j), target @ (1, 1j)
    spin = np.vdot(a - a.mean(), b - b.mean()) / np.vdot(a - a.mean(), a - a.mean())
    shift = b.mean() - spin * a.mean()
    return np.array(
        [[spin.real, -spin.imag, shift.real], [spin.imag, spin.real, shift.imag], [0, 0, 1]]
    )


def crop_at(landmarks: Floats) -> Floats:
    """The matrix that `Face.cut` takes."""
    return similarity(LANDMARKS * (1, 1 / ASPECT), landmarks) @ _SQUARED


def yaw(landmarks: Floats) -> float:
    """Roughly how far the head is turned aside, in degrees, by where the nose lies."""
    to_crop = np.linalg.inv(crop_at(landmarks))
    across = landmarks @ to_crop[0, :2]
    others = np.delete(across, 2)
    eyes_apart = max(across[1] - across[0], 1e-3)
    return float(np.degrees(np.arctan(1.8 * abs(across[2] - others.mean()) / eyes_apart)))


def chip_of(picture: Picture, crop: Floats) -> Array:
    """The face as SFace takes it, exposed for the face and not for what is behind it."""
    source = picture.pixels if picture.colour is None else picture.colour
    return _exposed(cut_out(source, crop @ _CHIP_TO_CROP, sface.SIDE))


def chip_of_stored(face: Face) -> Array:
    """From the grey pixels that were kept around a face."""
    return _exposed(cut_out(face.pixels, face.crop_to_pixels @ _CHIP_TO_CROP, sface.SIDE))


def _exposed(chip: Array) -> Array:
    shown = exposed_for(chip, chip[_METERED])
    # Stretching a faint face stretches its noise and its JPEG blocks too.
    return cv2.GaussianBlur(shown, (0, 0), 1.1) if np.ptp(chip[_METERED]) < _FAINT else shown


_CHIP_TO_CROP = np.linalg.inv(crop_at(sface.LANDMARKS))
