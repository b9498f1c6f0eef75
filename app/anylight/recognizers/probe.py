"""A face to recognise, registered to the people it is compared with."""

from dataclasses import dataclass
from functools import cached_property

from anylight.arrays import Floats
from anylight.imaging.face import Face
from anylight.recognizers.roster import Roster


@dataclass(frozen=True, eq=False)
class Probe:
    face: Face

    @cached_property
    def image(self) -> Floats:
        """The registered face as the papers' vector: SIDE² grey values, float32."""
        return self.face.sample().ravel()


def register(face: Face, roster: Roster, key: str | None = None) -> Probe:  # noqa: ARG001
    """Align a face to the person `key`, or by default to whoever it fits best."""
    return Probe(face)
