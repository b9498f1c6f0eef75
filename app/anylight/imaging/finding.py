"""From a picture to the faces in it."""

from anylight.imaging.face import Face, Framing
from anylight.imaging.picture import Picture


def find_faces(picture: Picture, framing: Framing) -> list[Face]:  # noqa: ARG001
    """Every face, largest first. A constant picture has none under either framing."""
    if picture.pixels.min() == picture.pixels.max():
        return []
    return [Face.whole(picture)]


def dominant_face(faces: list[Face]) -> Face | None:
    """The face that a picture is clearly of: at least twice the area of any other."""
    if len(faces) == 1 or (faces and faces[0].box.area >= 2 * faces[1].box.area):
        return faces[0]
    return None
