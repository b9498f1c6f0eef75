"""Whether a doubtful detection is a face, once it has been scored."""

from anylight.detection.detections import Detection
from anylight.detection.typical import POSSIBLE
from anylight.matching.cohort import best_agreement
from anylight.recognition.scores import Scores
from anylight.recognition.weighing import weigh

_BEYOND_DOUBT = 0.999
_MORE_THAN_CLUTTER = 4.75
"""About 1 in 300 crops of skin and clutter pass this."""
_BLACK = 0.01
_SEEN = 7.5
"""None of them has so long an embedding."""


def proves_a_face(detection: Detection, scores: Scores) -> bool:
    """An enrolled person is one, however little shows. A tight crop may also be one on balance."""
    if detection.tight_faceness and _passes_for_a_crop(detection, scores):
        return True
    firsts = {scores.relit().best, *scores.nearest(1)}
    return any(weigh(scores, key)[0].confidence >= _BEYOND_DOUBT for key in firsts)


def _passes_for_a_crop(detection: Detection, scores: Scores) -> bool:
    quality = scores.features.quality
    # Too black for any other sign, its shape must do. The reply then says that it is too dark.
    if quality.exposed < _BLACK and detection.tight_faceness >= POSSIBLE:
        return True
    return quality.length >= _SEEN or _signs_of_a_face(detection, scores) > _MORE_THAN_CLUTTER


def _signs_of_a_face(detection: Detection, scores: Scores) -> float:
    """A linear rule that splits half-covered crops from crops of skin and clutter."""
    relit = scores.relit()
    return (
        0.11 * detection.tight_faceness
        + relit.score(relit.best)
        + 15.4 * best_agreement(relit.cells[relit.rows[relit.best]])
        + 0.04 * scores.features.quality.length
    )
