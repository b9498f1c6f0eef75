"""Asking a collection who passes through one camera's frames."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import starmap

from anylight.detection.detections import Detection
from anylight.detection.finding import find_faces
from anylight.gallery.context import Context
from anylight.gallery.errors import Refusal, TooLarge
from anylight.gallery.recognition import FaceResult
from anylight.gallery.uploads import Upload, naming, picture_of
from anylight.imaging.files import opened
from anylight.imaging.picture import Box
from anylight.recognition.methods import Method, available
from anylight.recognition.pipeline import Query
from anylight.recognition.tracking.deciding import identify_tracks, pooled
from anylight.recognition.tracking.following import TooManyTracks, follow


@dataclass(frozen=True, eq=False)
class TrackResult:
    face: FaceResult
    """The decision, with the box in the best frame."""
    best_frame: int
    boxes: dict[int, Box]


@dataclass(frozen=True)
class Footage:
    method: Method
    tracks: list[TrackResult]
    """Longest first."""


def track(
    context: Context, collection: str, frames: Sequence[Upload], top_k: int, min_confidence: float
) -> Footage:
    snapshot, settings = context.snapshots.current(collection), context.settings
    gallery, people = snapshot.gallery, snapshot.people
    networks = context.networks_for(gallery.framing)
    # A last frame that is no image should not have to wait for the others' faces.
    for number, upload in enumerate(frames):
        with _numbering(number), naming(upload), opened(upload.data, settings.max_pixels):
            pass

    def faces_in(number: int, upload: Upload) -> list[Detection]:
        with _numbering(number), naming(upload):
            picture = picture_of(upload, settings, colour=networks is not None)
            return find_faces(picture, gallery.framing, networks, limit=settings.max_faces)

    try:
        tracks = follow(starmap(faces_in, enumerate(frames)), networks, settings.max_faces)
    except TooManyTracks as error:
        raise TooLarge("too_many_faces", str(error)) from error
    decided = identify_tracks(pooled(tracks), gallery, Query(None, top_k, min_confidence))
    results = [
        TrackResult(FaceResult.of(found, people, {}), one.best_frame, one.boxes)
        for one, found in decided
    ]
    return Footage(available(networks is not None)[0], results)


@contextmanager
def _numbering(frame: int) -> Iterator[None]:
    """A camera's frames often share one file name."""
    try:
        yield
    except Refusal as refusal:
        raise type(refusal)(refusal.code, f"Frame {frame}, {refusal}", frame=frame) from refusal
