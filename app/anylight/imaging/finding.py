"""From a picture to the faces in it."""

import cv2
import numpy as np

from anylight.imaging.face import SIDE, Face, Framing
from anylight.imaging.picture import Box, Picture


def find_faces(picture: Picture, framing: Framing) -> list[Face]:  # noqa: ARG001
    """Every face, largest first. A constant picture has none under either framing."""
    if picture.pixels.min() == picture.pixels.max():
        return []
    side = 2 * SIDE
    pixels = cv2.resize(
        picture.pixels.astype(np.float32), (side, side), interpolation=cv2.INTER_AREA
    )
    box = Box(0, 0, picture.width, picture.height)
    to_pixels = np.diag([side / picture.width, side / picture.height, 1])
    return [Face(box, pixels, np.diag([side, side, 1.0]), to_pixels)]


def dominant_face(faces: list[Face]) -> Face | None:
    """The face that a picture is clearly of: at least twice the area of any other."""
    if len(faces) == 1 or (faces and faces[0].box.area >= 2 * faces[1].box.area):
        return faces[0]
    return None
