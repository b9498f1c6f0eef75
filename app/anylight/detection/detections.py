"""What a detector reports."""

from dataclasses import dataclass

from anylight.arrays import Array
from anylight.detection.face import Face
from anylight.imaging.picture import Box


@dataclass(frozen=True, eq=False)
class Detection:
    face: Face
    chip: Array | None = None
    """The face as the embedding takes it, if the networks are in use."""
    yaw: float = 0.0
    """Degrees aside, where landmarks tell."""
    doubtful: bool = False
    """Too dark or too covered to pass for a face in general. It may still be plainly somebody's."""
    tight_faceness: float = 0.0
    """For a whole picture that is taken as a tight crop: how well the average face fits it."""
    score: float | None = None
    """YuNet's, from 0 to 1, for a face that it found."""
    face_within: Box | None = None
    """For a whole picture that is being enrolled: the face in it, if that is only a part."""


class TooManyFaces(ValueError):
    def __init__(self, limit: int) -> None:
        super().__init__(f"It shows more than {limit} faces, which is the limit.")
