"""The protocol that every method meets."""

from dataclasses import dataclass
from typing import Protocol

from anylight.arrays import Floats, Mask
from anylight.detection.face import Face
from anylight.recognition.gallery import Gallery
from anylight.recognition.scores import Scores


@dataclass(frozen=True)
class Candidate:
    """A person's place in a method's ranking. A higher score is better."""

    key: str
    score: float
    support: float | None = None
    light: tuple[float, ...] | None = None


@dataclass(frozen=True, eq=False)
class Explanation:
    """How a method sees a face as one person: two square views of its aligned crop."""

    reconstruction: Floats
    noise_mask: Mask


class Ranker(Protocol):
    def rank(self, scores: Scores, gallery: Gallery, top_k: int) -> list[Candidate]:
        """The best `top_k` people of the gallery, best first."""

    def explain(self, face: Face, gallery: Gallery, key: str) -> Explanation:
        """A registered face as that person would look in its light, and what does not fit."""
