"""Finding faces, and comparing one with another. Nobody need be enrolled, and nothing is stored."""

from collections.abc import Sequence
from dataclasses import dataclass

from anylight.detection.detections import Detection
from anylight.detection.face import Framing
from anylight.detection.finding import central_face, find_faces
from anylight.gallery.context import Context
from anylight.gallery.images import owner_of
from anylight.gallery.uploads import Upload, naming, picture_of, subject_of
from anylight.imaging.picture import Box, Picture
from anylight.recognition import pairs
from anylight.recognition.decision import MIN_CONFIDENCE, Decision
from anylight.recognition.features import Features, extract
from anylight.store import images

_FACE_OPTIONS = ("first_face", "second_face")


@dataclass(frozen=True)
class Pair:
    boxes: tuple[Box, Box]
    decision: Decision


@dataclass(frozen=True)
class Match:
    """One face of a picture, against a reference."""

    detection: Detection
    decision: Decision


def detect(context: Context, upload: Upload) -> list[Detection]:
    """Largest first. With nobody enrolled to vouch for a doubtful detection, it is left out."""
    return _picture_and_faces(context, upload)[1]


def compare(
    context: Context,
    uploads: Sequence[Upload],
    indexes: Sequence[int | None],
    min_confidence: float,
) -> Pair:
    """One face of each of two pictures: that at its index, or else the one that it is of."""
    first, second = (
        extract(_subject(context, upload, index, option), context.networks)
        for upload, index, option in zip(uploads, indexes, _FACE_OPTIONS, strict=True)
    )
    [decision] = pairs.compare(first, [second], min_confidence)
    return Pair((first.face.box, second.face.box), decision)


def with_photo(context: Context, photo: Upload, upload: Upload) -> tuple[Detection, list[Match]]:
    """The dominant face of `photo`, and every face of `upload` against it."""
    subject = _subject(context, photo)
    return subject, _matches(context, extract(subject, context.networks), upload)


def with_enrolled(
    context: Context, collection_name: str, image_id: str, upload: Upload
) -> tuple[str, list[Match]]:
    """Whose image it is, and every face of `upload` against it."""
    with context.database.reading() as connection:
        collection = context.collection(connection, collection_name)
        person = owner_of(connection, collection, image_id)
        of_a_face = collection.framing == Framing.FACE
        stored = (images.face if of_a_face else images.original)(connection, image_id)
    if of_a_face:
        return person.name, _matches(context, Features.from_bytes(stored), upload)
    return person.name, with_photo(context, Upload("The enrolled image", stored), upload)[1]


def _subject(
    context: Context, upload: Upload, index: int | None = None, option: str | None = None
) -> Detection:
    """Nothing lasts from a comparison, so a face in the middle will do where none dominates."""
    picture, found = _picture_and_faces(context, upload)
    central = central_face(found, picture.width, picture.height) if index is None else None
    return central or subject_of(upload, found, Framing.FACE, index, option)


def _picture_and_faces(context: Context, upload: Upload) -> tuple[Picture, list[Detection]]:
    networks = context.networks
    picture = picture_of(upload, context.settings, colour=networks is not None)
    with naming(upload):
        found = find_faces(picture, Framing.FACE, networks, limit=context.settings.max_faces)
    return picture, [detection for detection in found if not detection.doubtful]


def _matches(context: Context, reference: Features, upload: Upload) -> list[Match]:
    found = detect(context, upload)
    probes = [extract(one, context.networks) for one in found]
    return list(map(Match, found, pairs.compare(reference, probes, MIN_CONFIDENCE), strict=True))
