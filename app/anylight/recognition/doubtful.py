"""Whether a doubtful detection is a face, once it has been scored."""

from anylight.detection.detections import Detection
from anylight.matching.cohort import best_agreement
from anylight.recognition.scores import Scores
from anylight.recognition.weighing import weigh

_BEYOND_DOUBT = 0.999
_MORE_THAN_CLUTTER = 0.1


def proves_a_face(detection: Detection, scores: Scores) -> bool:
    """An enrolled person is one, however little shows. A tight crop may also be one on balance."""
    if detection.tight_faceness and _signs_of_a_face(detection, scores) > _MORE_THAN_CLUTTER:
        return True
    firsts = {scores.relit.best, *scores.nearest(1)}
    return any(weigh(scores, key)[0].confidence >= _BEYOND_DOUBT for key in firsts)


def _signs_of_a_face(detection: Detection, scores: Scores) -> float:
    """Each part is near 0 for the most facelike of clutter."""
    relit, length = scores.relit, scores.features.quality.length
    return (
        (detection.tight_faceness - 6) / 8
        + (relit.score(relit.best) - 1)
        + 3 * (best_agreement(relit.cells[relit.rows[relit.best]]) - 0.18)
        + (0.06 * (length - 3.5) if length else -0.1)
    )
