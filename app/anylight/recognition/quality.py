"""How much a picture can say of a face."""

from dataclasses import dataclass

from anylight.detection.face import Face

_EXPOSED = (6, 250)


@dataclass(frozen=True)
class Quality:
    exposed: float
    """The share of the face that is neither black nor burnt out."""


def assess(face: Face) -> Quality:
    grey = face.sample()
    return Quality(float(((grey > _EXPOSED[0]) & (grey < _EXPOSED[1])).mean()))
