"""One face scored against a gallery."""

from dataclasses import dataclass

from anylight.detection.face import Face
from anylight.recognition.comparison import Comparison, compare
from anylight.recognition.features import Features
from anylight.recognition.gallery import Gallery
from anylight.recognition.shortlist import QUICK

_SETTLED = 0.9999


@dataclass(frozen=True, eq=False)
class Scores:
    features: Features
    relit: Comparison


def score(features: Features, gallery: Gallery) -> Scores:
    """Needs a gallery that is not empty.

    A face that is not settled at once gets two more tries. The quick shortlist may have missed its
    person. And the search moves whole cells by whole pixels, which blurs a turned face, so it is
    laid exactly on its best candidate and compared once more.
    """
    relit = compare(features.face, gallery)
    if not _settled(relit) and not QUICK.covers(gallery):
        relit = relit.thoroughly()
    if not _settled(relit) and (moved := relit.registered(relit.best)) is not features.face:
        relit = relit.again(moved)
    return Scores(features, relit)


def register(scores: Scores) -> Face:
    """The face laid exactly on whoever it fits best."""
    return scores.relit.registered(scores.relit.best)


def _settled(relit: Comparison) -> bool:
    return relit.confidence(relit.best) >= _SETTLED
