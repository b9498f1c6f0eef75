"""Pictures that are a face and nothing more, which no detector sees well."""

import numpy as np

from anylight.detection.face import Face
from anylight.detection.typical import POSSIBLE, SURE, Judged, judged
from anylight.imaging.picture import Picture
from anylight.matching.transforms import warp_of

_NARROWEST = 24
_SHAPES = (0.7, 1.2)
_GROWTHS = (0, -0.08, 0.08)
"""The first settles most crops."""
FILLS, A_PART = 0.7, 0.56
"""Shares of a picture that a detected face takes up."""
_CLEARLY_WORSE = 0.7


def tight_crop(picture: Picture, hasty: bool = False) -> Judged | None:
    """The whole picture as an aligned crop, if it has the shape of one.

    When `hasty`, one that is plainly none at the first try is given up.
    """
    shape = picture.width / picture.height
    if picture.width < _NARROWEST or not _SHAPES[0] <= shape <= _SHAPES[1]:
        return None
    face = Face.whole(picture)
    faceness = crop_faceness(face, POSSIBLE if hasty else 0)
    return None if hasty and faceness < POSSIBLE else Judged(face, faceness)


def crop_faceness(face: Face, least: float = 0) -> float:
    """How much of a face a crop holds, if it may be as loose or tight as registration allows."""
    best = 0.0
    for growth in _GROWTHS:
        grown = face.moved(warp_of(np.array([0, 0, 0, growth]))) if growth else face
        best = max(best, judged(grown, reach=2).faceness)
        if not least <= best < SURE:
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
