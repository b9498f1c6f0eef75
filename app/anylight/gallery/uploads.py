"""From an uploaded file to its faces, or to a refusal that names the file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from anylight.detection.detections import Detection, TooManyFaces
from anylight.detection.face import Framing
from anylight.detection.finding import dominant_face
from anylight.gallery.errors import Invalid, TooLarge
from anylight.imaging.decoding import TooManyPixels, UnreadableImage, decode, without_metadata
from anylight.imaging.picture import Picture
from anylight.settings import Settings


@dataclass(frozen=True)
class Upload:
    filename: str
    data: bytes


def preview(upload: Upload, settings: Settings, max_side: int | None) -> tuple[bytes, str]:
    """The picture upright and with no metadata, and its media type."""
    with naming(upload):
        return without_metadata(upload.data, max_side, settings.max_pixels)


def picture_of(upload: Upload, settings: Settings, colour: bool) -> Picture:
    with naming(upload):
        return decode(upload.data, settings.max_pixels, colour=colour)


def subject_of(
    upload: Upload,
    faces: Sequence[Detection],
    framing: Framing,
    index: int | None = None,
    option: str | None = "face",
) -> Detection:
    """The face at `index`, or by default the one that the picture is clearly of.

    `option` is the one by which the caller could have given an index.
    """
    name = upload.filename
    if not faces and framing is Framing.WHOLE:
        raise Invalid("blank_image", f"{name}: It is one flat colour. Check the camera and light.")
    if not faces:
        raise Invalid("no_face", f"{name}: No face was found in it.")
    if index is None and (face := dominant_face(faces)):
        return face
    if index is not None and index < len(faces):
        return faces[index]
    boxes = [asdict(one.face.box) for one in faces]
    if index is None:
        remedy = f"Pick one with ?{option}=." if option else "Crop it to one."
        cause = f"It shows {len(faces)} faces and none clearly dominates. {remedy}"
        raise Invalid("several_faces", f"{name}: {cause}", boxes=boxes)
    cause = f"It has no face {index}. Its faces are numbered from 0 to {len(faces) - 1}."
    raise Invalid("no_such_face", f"{name}: {cause}", boxes=boxes)


@contextmanager
def naming(upload: Upload) -> Iterator[None]:
    """What is wrong with a picture becomes a refusal that names its file."""
    try:
        yield
    except UnreadableImage as error:
        kind = TooLarge if isinstance(error, TooManyPixels) else Invalid
        raise kind(error.code, f"{upload.filename}: {error}") from error
    except TooManyFaces as error:
        raise TooLarge("too_many_faces", f"{upload.filename}: {error}") from error
