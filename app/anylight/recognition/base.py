"""The protocol that every method meets."""

from dataclasses import dataclass
from typing import Protocol

from anylight.arrays import Floats, Mask
from anylight.recognition.gallery import Gallery
from anylight.recognition.person import PersonModel
from anylight.recognition.probe import Probe


@dataclass(frozen=True)
class Candidate:
    """A person's place in a method's ranking. A higher score is better."""

    key: str
    score: float
    support: float | None = None


@dataclass(frozen=True, eq=False)
class Explanation:
    """How a method sees the probe as one person: two square views of the probe's crop."""

    reconstruction: Floats
    noise_mask: Mask


class Recognizer(Protocol):
    def rank(self, probe: Probe, gallery: Gallery, top_k: int) -> list[Candidate]:
        """The best `top_k` people of a gallery that is not empty, best first."""

    def explain(self, probe: Probe, person: PersonModel) -> Explanation:
        """The probe as `person` would look in its light, and the pixels that do not fit."""
