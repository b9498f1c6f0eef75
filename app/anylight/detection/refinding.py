"""Finding again, with today's detector, a face that was enrolled before."""

from contextlib import suppress

import numpy as np

from anylight.arrays import Floats
from anylight.detection.alignment import chip_of
from anylight.detection.detections import Detection, TooManyFaces
from anylight.detection.face import Face, Framing
from anylight.detection.finding import dominant_face, find_faces, whole
from anylight.imaging.picture import Box, Picture
from anylight.networks.loading import Networks

_SIZES_APART = 3


def refind(
    picture: Picture, framing: Framing, networks: Networks | None, before: Face | Box | None
) -> Detection:
    """The same face, never a neighbour. If it is missed today, it stays where it was.

    With no `before` it was the cascade's dominant face, or else the whole picture.
    """
    if framing is Framing.WHOLE:
        return whole(picture)
    if before is None and (dominant := dominant_face(_faces(picture, None))):
        before = dominant.face
    found = _faces(picture, networks)
    if before is None:
        return found[0] if found else _kept(picture, networks, Face.whole(picture))
    box = before if isinstance(before, Box) else before.box
    for one in sorted(
        found, key=lambda one: np.hypot(*np.subtract(one.face.box.centre, box.centre))
    ):
        if (
            one.face.box.overlaps(box)
            and 1 / _SIZES_APART < one.face.box.area / box.area < _SIZES_APART
        ):
            return one
    if isinstance(before, Box):
        crop = np.array([[box.width, 0, box.x], [0, box.height, box.y], [0, 0, 1]])
        before = Face.cut(picture, _from_original(picture) @ crop)
    return _kept(picture, networks, before)


def _faces(picture: Picture, networks: Networks | None) -> list[Detection]:
    with suppress(TooManyFaces):
        return find_faces(picture, Framing.FACE, networks, enrolling=True)
    return []


def _kept(picture: Picture, networks: Networks | None, face: Face) -> Detection:
    crop = _from_original(picture) @ face.crop_to_original
    return Detection(face, chip_of(picture, crop) if networks else None)


def _from_original(picture: Picture) -> Floats:
    rows, columns = picture.pixels.shape
    return np.diag([columns / picture.width, rows / picture.height, 1])
