"""Pictures that are a face and nothing more, which no detector sees well."""

import numpy as np

from anylight.detection.face import Face
from anylight.detection.typical import SURE, Judged, judged
from anylight.imaging.picture import Picture
from anylight.matching.transforms import warp_of

_NARROWEST = 24
_SHAPES = (0.7, 1.2)
_TRIES = ((0, 1), (-0.08, 2), (0.08, 2), (0, 2))
"""Growth and reach. The first is quick, and settles most crops."""
FILLS, A_PART = 0.7, 0.56
"""Shares of a picture that a detected face takes up."""
_CLEARLY_WORSE = 0.7


def tight_crop(picture: Picture) -> Judged | None:
    """The whole picture as an aligned crop, if it has the shape of one."""
    shape = picture.width / picture.height
    if picture.width < _NARROWEST or not _SHAPES[0] <= shape <= _SHAPES[1]:
        return None
    face = Face.whole(picture)
    return Judged(face, crop_faceness(face))


def crop_faceness(face: Face) -> float:
    """How much of a face a crop holds, if it may be as loose or tight as registration allows."""
    best = 0.0
    for growth, reach in _TRIES:
        grown = face.moved(warp_of(np.array([0, 0, 0, growth])))
        best = max(best, judged(grown, reach).faceness)
        if best >= SURE:
            break
    return best


def outdoes(one: Judged, tight: Judged, certain: bool = False) -> bool:
    """A detected face that fills the picture bears the crop out, and a smaller one competes.

    A dark head before a pale wall looks a little like a face itself, so a much smaller face wins
    unless it is clearly the worse. One that the detector is `certain` of wins whatever it is.
    """
    share = one.face.box.area / tight.face.box.area
    if certain and share < FILLS:
        return share < A_PART or tight.faceness < SURE
    if share < FILLS / 2:
        return one.faceness >= _CLEARLY_WORSE * tight.faceness
    return share < FILLS and tight.faceness < min(one.faceness, SURE)
