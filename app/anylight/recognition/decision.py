"""The one check that says whether a method's best candidate is that person."""

from dataclasses import dataclass
from enum import StrEnum

from anylight.detection.face import Face
from anylight.recognition.base import Candidate, Recognizer
from anylight.recognition.comparison import compare
from anylight.recognition.gallery import Gallery
from anylight.recognition.probe import Probe, register

MIN_CONFIDENCE = 0.99
_BEYOND_DOUBT = 0.999
_EXPOSED = (6, 250)
_CLOSE = 0.65
"""A rival who could be named too, and has this share of the score, fits as well."""


class RejectReason(StrEnum):
    """Why nobody is named."""

    NOBODY_ENROLLED = "nobody_enrolled"
    NO_MATCH = "no_match"
    AMBIGUOUS = "ambiguous"
    TOO_LITTLE_DETAIL = "too_little_detail"


@dataclass(frozen=True, eq=False)
class Recognition:
    """Exactly one of `key` and `doubt` is set."""

    probe: Probe
    candidates: list[Candidate]
    confidence: float
    key: str | None
    reject_reason: RejectReason | None


def recognise(
    face: Face,
    gallery: Gallery,
    recognizer: Recognizer,
    top_k: int,
    min_confidence: float = MIN_CONFIDENCE,
) -> Recognition:
    """Rank the gallery by one method, and name the best candidate if the check allows."""
    probe = register(face, gallery)
    if not gallery:
        return Recognition(probe, [], 0.0, None, RejectReason.NOBODY_ENROLLED)
    candidates = recognizer.rank(probe, gallery, top_k)
    confidence, reject_reason = _decide(probe, candidates[0].key, min_confidence)
    return Recognition(
        probe, candidates, confidence, None if reject_reason else candidates[0].key, reject_reason
    )


def verify(
    face: Face, gallery: Gallery, key: str, min_confidence: float = MIN_CONFIDENCE
) -> tuple[float, RejectReason | None]:
    """The confidence that the face is the person `key`, and the doubt if it is no match."""
    return _decide(register(face, gallery), key, min_confidence)


def lookalike(face: Face, gallery: Gallery, key: str | None) -> str | None:
    """Whoever, other than `key`, this face plainly is. It is advice, so one quick look will do."""
    others = gallery if key is None else gallery.updated({}, [key])
    if not others:
        return None
    seen = compare(face, others)
    return seen.best if seen.confidence(seen.best) >= MIN_CONFIDENCE else None


def is_known(gallery: Gallery, face: Face) -> bool:
    """Whether this is an enrolled person beyond doubt, and so a face, however little shows."""
    probe = register(face, gallery)
    return bool(gallery) and _check(probe, probe.comparison.best)[0] >= _BEYOND_DOUBT


def _decide(probe: Probe, key: str, min_confidence: float) -> tuple[float, RejectReason | None]:
    confidence, reject_reason = _check(probe, key)
    if reject_reason is None and confidence < min_confidence:
        reject_reason = RejectReason.NO_MATCH if _exposed(probe) else RejectReason.TOO_LITTLE_DETAIL
    return confidence, reject_reason


def _exposed(probe: Probe) -> bool:
    """Whether a fair part of the face is neither black nor burnt out."""
    darkest, brightest = _EXPOSED
    return bool(((probe.image > darkest) & (probe.image < brightest)).mean() >= 1 / 4)


def _check(probe: Probe, key: str) -> tuple[float, RejectReason | None]:
    """The confidence in `key`, and any doubt that no threshold can lift."""
    found = probe.comparison.including(key)
    confidence = found.confidence(key)
    rival = next((other for other in found.rows if other != key), None)
    if rival is None or found.score(rival) < _CLOSE * found.score(key):
        return confidence, None
    # Each of two twins would make the other's fit look usual, so both are set aside.
    found = found.suspecting(key, rival)
    if found.confidence(rival) < MIN_CONFIDENCE:
        return confidence, None
    if found.score(key) < _CLOSE * found.score(rival):
        return 0.0, None
    return confidence / 2, RejectReason.AMBIGUOUS
