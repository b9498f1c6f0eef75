"""What a protocol is made of: who is enrolled from which images, who turns up, and the outcome."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from anylight.arrays import Array
from anylight.imaging.decoding import decode
from anylight.imaging.picture import Picture
from anylight.imaging.views import png
from anylight.recognition.decision import RejectReason


class UnsuitableFolder(ValueError):
    """The images cannot serve the protocol. The message says what is missing."""


@dataclass(frozen=True)
class Shot:
    """One image of a known person."""

    person: str
    path: Path
    subset: int | None = None
    """Yale B's grade of the light, from 1 (frontal) to 5."""
    alteration: Callable[[Picture], Array] | None = None
    """What the protocol makes of it, in grey or RGB. It gives the same result every time."""
    video: Callable[[Picture], Iterator[Array]] | None = None
    """For a probe that is tracked: the frames that the protocol makes of it."""

    def picture(self, colour: bool = True) -> Picture:
        picture = decode(self.path.read_bytes(), colour=colour or self.alteration is not None)
        return Picture.of(self.alteration(picture)) if self.alteration else picture

    def upload(self) -> bytes:
        """The file that gives a server the same picture."""
        if not self.alteration:
            return self.path.read_bytes()
        picture = self.picture()
        return png(picture.pixels if picture.colour is None else picture.colour)


@dataclass(frozen=True)
class Trial:
    """One gallery and its probes. A probe of somebody who is not enrolled is a stranger."""

    enrolled: dict[str, list[Shot]]
    probes: list[Shot]
    case: str | None = None
    """Trials of one case, such as a trait or a group of people, are also counted apart."""

    @classmethod
    def of(cls, enrolled: Iterable[Shot], probes: Iterable[Shot]) -> Trial:
        return cls(by_person(enrolled), list(probes))

    @property
    def people(self) -> set[str]:
        return {*self.enrolled, *(shot.person for shot in self.probes)}

    @property
    def has_strangers(self) -> bool:
        return self.people != self.enrolled.keys()

    def enrolling_only(self, people: Iterable[str]) -> Trial:
        """The same probes, with everybody else a stranger."""
        return Trial({person: self.enrolled[person] for person in people}, self.probes, self.case)

    def by_halves(self) -> list[Trial]:
        """Every other person is enrolled, and then the others are."""
        halves = (list(self.enrolled)[first::2] for first in (0, 1))
        return [self.enrolling_only(half) for half in halves if half]


@dataclass(frozen=True)
class Outcome:
    """What one method made of one probe."""

    shot: Shot
    stranger: bool
    best: str | None = None
    """The first candidate. None if no face was found."""
    named: str | None = None
    confidence: float = 0.0
    reject_reason: RejectReason | None = None
    case: str | None = None

    @property
    def right(self) -> bool:
        return self.best == self.shot.person


def by_person(shots: Iterable[Shot]) -> dict[str, list[Shot]]:
    people: dict[str, list[Shot]] = {}
    for shot in shots:
        people.setdefault(shot.person, []).append(shot)
    return people
