"""Each track goes through the pipeline's decision once, however long it is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from anylight.detection.face import Framing
from anylight.detection.finding import MAX_FACES, find_faces
from anylight.imaging.picture import Box, Picture
from anylight.networks.loading import Networks
from anylight.recognition.decision import Decision, RejectReason
from anylight.recognition.gallery import Gallery
from anylight.recognition.pipeline import Observation, Query, Recognition, identify
from anylight.recognition.tracking.following import Track, follow
from anylight.recognition.tracking.pooling import pool


@dataclass(frozen=True, eq=False)
class PooledTrack:
    boxes: dict[int, Box]
    best_frame: int
    observation: Observation
    tries: int
    """How many of the tracks could be pieces of this one person's, itself included."""


def observe_tracks(
    pictures: Iterable[Picture],
    framing: Framing,
    networks: Networks | None,
    max_faces: int = MAX_FACES,
) -> list[PooledTrack]:
    """The steps that are the same for every gallery. One picture is held at a time."""
    frames = (find_faces(picture, framing, networks, limit=max_faces) for picture in pictures)
    return pooled(follow(frames, networks, max_faces))


def pooled(tracks: Sequence[Track]) -> list[PooledTrack]:
    def tries(track: Track) -> int:
        rivals = (other for other in tracks if track.doubtful or not other.doubtful)
        return 1 + sum(not track.meets(other) for other in rivals)

    return [PooledTrack(track.boxes, *pool(track.samples), tries(track)) for track in tracks]


def identify_tracks(
    tracks: Iterable[PooledTrack], gallery: Gallery, query: Query
) -> list[tuple[PooledTrack, Recognition]]:
    """A doubtful track that does not prove to be a face is left out."""
    return [
        (track, replace(found, decision=_among(track.tries, found.decision, query.min_confidence)))
        for track in tracks
        for found in identify([track.observation], gallery, query)
    ]


def _among(tries: int, decision: Decision, min_confidence: float) -> Decision:
    """A stranger whose track broke into pieces must not gain by it (Šidák's correction)."""
    confidence = decision.confidence**tries
    too_low = RejectReason.NO_MATCH if confidence < min_confidence else None
    return Decision(confidence, decision.reject_reason or too_low)
