"""Linking each frame's faces into tracks.

Place alone never links two faces, since people cross and follow each other through one spot. It
only lowers the likeness that is needed.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from anylight.detection.detections import Detection
from anylight.imaging.picture import Box
from anylight.networks.loading import Networks
from anylight.recognition.tracking.samples import Sample, margin

_REPEATED = 0.23
"""An agreement of codes that only the same face in the same pose reaches."""
_PLENTY = 8
"""Samples. More of the same pose would hardly lessen the noise."""
_CLOSER = 1.2
_REACH = 2
"""Face widths a frame."""
_LONGEST_STRIDE = 3
_REMEMBERED = 6
_NEAREST_TRACKS = 8
_FRAMES_OF_A_CROWD = 10


class TooManyTracks(ValueError):
    def __init__(self, limit: int) -> None:
        super().__init__(
            f"The frames show more than {limit} different faces, or {_FRAMES_OF_A_CROWD * limit:,} "
            "in all, which is the limit. Send fewer frames."
        )


@dataclass(eq=False)
class Track:
    boxes: dict[int, Box] = field(default_factory=dict)
    """By frame, in order."""
    samples: list[Sample] = field(default_factory=list)
    """Those that add evidence."""

    @property
    def doubtful(self) -> bool:
        return all(one.detection.doubtful for one in self.samples)

    def meets(self, other: Track) -> bool:
        """Two faces in one frame are two people."""
        return not self.boxes.keys().isdisjoint(other.boxes)

    def distance(self, sample: Sample) -> float:
        """From where it was last seen: 1 is as far as a face can have come since."""
        frame, box = next(reversed(self.boxes.items()))
        other = sample.detection.face.box
        reach = _REACH * min(box.width, other.width) * min(sample.frame - frame, _LONGEST_STRIDE)
        return (math.dist(box.centre, other.centre) + abs(box.width - other.width)) / reach


def follow(
    frames: Iterable[Sequence[Detection]], networks: Networks | None, limit: int
) -> list[Track]:
    """Longest first."""
    tracks: list[Track] = []
    faces = 0
    for frame, detections in enumerate(frames):
        samples = [Sample(frame, one, networks) for one in _distinct(detections)]
        faces += len(samples)
        if faces > _FRAMES_OF_A_CROWD * limit:
            raise TooManyTracks(limit)
        tracks += _extend(tracks, samples)
        if sum(not track.doubtful for track in tracks) > limit:
            raise TooManyTracks(limit)
    return _longest_first(_rejoined(tracks))


def _distinct(detections: Sequence[Detection]) -> list[Detection]:
    """Less the doubtful ones that lie on a face already."""
    kept = [one for one in detections if not one.doubtful]
    for one in detections:
        if one.doubtful and not any(one.face.box.overlaps(other.face.box) for other in kept):
            kept.append(one)
    return kept


def _extend(tracks: list[Track], samples: list[Sample]) -> list[Track]:
    """The best pairs are made first. It returns a new track for each sample that is left."""
    pairs: list[tuple[float, Track, Sample]] = []
    repeats = set()
    for sample in samples:
        nearest = sorted(tracks, key=lambda track: track.distance(sample))[:_NEAREST_TRACKS]
        if nearest and _repeats(sample, nearest[0]):
            repeats.add((nearest[0], sample))
            pairs.append((1000 - nearest[0].distance(sample), nearest[0], sample))
            continue
        for track in nearest:
            distance = track.distance(sample)
            likeness = margin(track.samples[-_REMEMBERED:], [sample])
            if likeness >= (0 if distance <= 1 else 1):
                pairs.append((likeness - min(distance, 1), track, sample))
    left = list(samples)
    for _, track, sample in sorted(pairs, key=lambda pair: -pair[0]):
        if sample in left and sample.frame not in track.boxes:
            left.remove(sample)
            track.boxes[sample.frame] = sample.detection.face.box
            if (track, sample) not in repeats:
                track.samples.append(sample)
    return [Track({one.frame: one.detection.face.box}, [one]) for one in left]


def _repeats(sample: Sample, track: Track) -> bool:
    """Whether it is plainly the track's face, and would add no evidence."""
    last = track.samples[-1]
    if (
        track.distance(sample) > 1
        or sample.detection.doubtful != last.detection.doubtful
        or sample.detection.face.box.width > _CLOSER * last.detection.face.box.width
    ):
        return False
    if len(track.samples) >= _PLENTY:
        return sample.margin_by_codes(last) >= 1
    return sample.agreement(last) >= _REPEATED


def _rejoined(tracks: list[Track]) -> list[Track]:
    """One poor frame can break a track whose halves, each taken whole, are plainly one face."""
    whole: list[Track] = []
    for piece in _longest_first(tracks):
        apart = [track for track in whole if not track.meets(piece)][:_NEAREST_TRACKS]
        likeness = {track: margin(track.samples, piece.samples) for track in apart}
        if (track := max(apart, key=likeness.__getitem__, default=None)) and likeness[track] >= 1:
            track.boxes = dict(sorted((track.boxes | piece.boxes).items()))
            track.samples = sorted(track.samples + piece.samples, key=lambda one: one.frame)
        else:
            whole.append(piece)
    return whole


def _longest_first(tracks: list[Track]) -> list[Track]:
    return sorted(
        tracks, key=lambda track: (-len(track.boxes), -sum(b.area for b in track.boxes.values()))
    )
