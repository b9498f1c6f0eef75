"""Whether two faces are one person, with nobody enrolled."""

from collections.abc import Sequence

from anylight.detection.face import Framing
from anylight.recognition.decision import Decision, decide
from anylight.recognition.features import Features
from anylight.recognition.gallery import Gallery
from anylight.recognition.person import learn_person
from anylight.recognition.scores import score
from anylight.recognition.weighing import weigh

_KEY = "reference"
_CHANCES = 2
"""A smaller margin than a collection's, where a match opens a door and more photos can be added."""


def compare(
    reference: Features, probes: Sequence[Features], min_confidence: float
) -> list[Decision]:
    """As if `reference` were the one image of the only person enrolled."""
    gallery = Gallery(Framing.FACE).updated({_KEY: learn_person([reference], Framing.FACE)})
    return [
        decide(*weigh(score(probe, gallery, _CHANCES), _KEY), probe.quality, min_confidence)
        for probe in probes
    ]
