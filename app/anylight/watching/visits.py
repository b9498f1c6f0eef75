"""One person's stay before the camera, pieced together from the tracks of many calls."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from anylight.client.replies import Box, Track

_KEPT = 8
_SETTLING = 4
"""For so many looks, an unknown face is watched closely and with all its frames."""
_MOMENT = 1
_HARDLY_A_FACE = ("too_little_detail", "too_small")


@dataclass(frozen=True, eq=False)
class Still:
    """A frame as it is sent."""

    time: float
    jpeg: bytes = field(repr=False)


@dataclass(frozen=True)
class Sighting:
    still: Still
    box: Box
    alone: bool
    """No other face is in the frame."""


@dataclass(eq=False)
class Visit:
    number: int
    start: float
    end: float
    best: Sighting
    recent: list[Sighting] = field(default_factory=list)
    looks: int = 0
    """How many times the server has decided on it."""
    tries_here: int = 0
    """Those of an unknown face that was just lost at this place, and may be the same."""
    tries_anywhere: int = 0
    """Those of any unknown face, which count until the second look has compared the two."""
    accompanied: bool = False
    """It began during another visit."""
    person: str | None = None
    person_id: str | None = None
    confidence: float = 0.0
    reason_code: str | None = None
    in_view: bool = True
    reported: bool = False

    @property
    def settling(self) -> bool:
        return self.person is None and self.looks < _SETTLING

    @property
    def tries(self) -> int:
        return self.looks + (self.tries_anywhere if self.looks == 1 else self.tries_here)

    @property
    def flicker(self) -> bool:
        """Most likely another visitor's hand, or their face behind it."""
        faint = self.reason_code in _HARDLY_A_FACE and self.end - self.start < _MOMENT
        return self.person is None and self.accompanied and (self.end == self.start or faint)

    @property
    def sightings(self) -> list[Sighting]:
        return [self.best, *self.recent]

    def reminders(self, unknown: Sequence[Visit]) -> list[Still]:
        """The frames to send again, by which the server's tracks are tied to this visit.

        They are needed only while some face in view is `unknown`, since it may be this one. Such a
        face brings all its own evidence, but ever more seldom.
        """
        last, just_turned_up = self.recent[-1], any(visit.looks == 1 for visit in unknown)
        if self.person is not None:
            return [self.best.still, last.still] if just_turned_up else []
        due = self.in_view and (self.settling or (self.looks + 1).bit_count() == 1)
        if due or just_turned_up:
            return [one.still for one in self.sightings]
        return [(last if self.in_view else self.best).still] if unknown else []

    def saw(self, sightings: list[Sighting], best: Sighting) -> None:
        self.recent = sorted(self.recent + sightings, key=lambda one: one.still.time)[-_KEPT:]
        self.end = max(self.end, self.recent[-1].still.time)
        self.best = best

    def weigh(self, track: Track, min_confidence: float) -> None:
        """Take a decision of the server's as one more try.

        Try k may spend 1 / (k (k + 1)) of the chance that a stranger is allowed. Those shares add
        up to 1, so somebody who stays for ever gets no more than one photo would give them.
        """
        self.looks += 1
        if self.person is not None:
            return
        self.confidence = track.confidence ** (self.tries * (self.tries + 1))
        self.reason_code = track.reason_code or "no_match"
        if track.person is not None and self.confidence >= min_confidence:
            self.person, self.person_id, self.reason_code = track.person, track.person_id, None
