"""A face to recognise, registered to the people it is compared with."""

from dataclasses import dataclass
from functools import cached_property

from anylight.arrays import Floats
from anylight.detection.face import Face
from anylight.recognition.comparison import Comparison, compare
from anylight.recognition.gallery import Gallery
from anylight.recognition.shortlist import QUICK

_SETTLED = 0.9999


@dataclass(frozen=True, eq=False)
class Probe:
    """Each part is worked out when a method first asks for it."""

    found: Face
    """The face before registration."""
    gallery: Gallery

    @cached_property
    def comparison(self) -> Comparison:
        """Needs a gallery that is not empty.

        A doubtful probe gets two more templates. The quick shortlist may have missed its person.
        And the search moves whole cells by whole pixels, which blurs a turned face, so it is laid
        exactly on its best candidate and compared once more.
        """
        seen = compare(self.found, self.gallery)
        if not _settled(seen) and not QUICK.covers(self.gallery):
            seen = seen.thoroughly()
        if _settled(seen):
            return seen
        moved = seen.registered(seen.best)
        return seen if moved is self.found else seen.again(moved)

    @cached_property
    def face(self) -> Face:
        """The registered face."""
        return self.comparison.registered(self.comparison.best) if self.gallery else self.found

    @cached_property
    def image(self) -> Floats:
        """The registered face as the papers' vector: SIDE² grey values, float32."""
        return self.face.sample().ravel()


def _settled(seen: Comparison) -> bool:
    return seen.confidence(seen.best) >= _SETTLED


def register(face: Face, gallery: Gallery, key: str | None = None) -> Probe:
    """Align a face to the person `key`, or by default to whoever it fits best."""
    if key is None:
        return Probe(face, gallery)
    return Probe(face, Gallery(gallery.framing).updated({key: gallery[key]}))
