"""A face to recognise, registered to the people it is compared with."""

from dataclasses import dataclass
from functools import cached_property

from anylight.arrays import Floats
from anylight.imaging.face import Face
from anylight.matching.poses import warp_of
from anylight.recognizers.coding import codes_of
from anylight.recognizers.comparison import Comparison, compare
from anylight.recognizers.roster import Roster


@dataclass(frozen=True, eq=False)
class Probe:
    """Each part is worked out when a method first asks for it."""

    found: Face
    """The face before registration."""
    roster: Roster
    key: str | None = None

    @cached_property
    def comparison(self) -> Comparison:
        """Needs a roster that is not empty."""
        return compare(codes_of(self.found), self.roster)

    @cached_property
    def face(self) -> Face:
        """The registered face."""
        if not self.roster:
            return self.found
        key = next(iter(self.comparison.rows)) if self.key is None else self.key
        return self.found.moved(warp_of(self.comparison.including(key).exact_pose(key)))

    @cached_property
    def image(self) -> Floats:
        """The registered face as the papers' vector: SIDE² grey values, float32."""
        return self.face.sample().ravel()


def register(face: Face, roster: Roster, key: str | None = None) -> Probe:
    """Align a face to the person `key`, or by default to whoever it fits best."""
    if key is None:
        return Probe(face, roster)
    return Probe(face, Roster(roster.framing).updated({key: roster[key]}), key)
