"""The way of every picture: detections, features, scores, decision."""

from dataclasses import dataclass

from anylight.detection.face import Face
from anylight.detection.finding import Detection
from anylight.recognition.decision import MIN_CONFIDENCE, Decision, RejectReason, decide
from anylight.recognition.features import extract
from anylight.recognition.gallery import Gallery
from anylight.recognition.ranking import Candidate, Ranker
from anylight.recognition.relit import Relit
from anylight.recognition.scores import Scores, score
from anylight.recognition.weighing import weigh

_BEYOND_DOUBT = 0.999


@dataclass(frozen=True)
class Query:
    ranker: Ranker = Relit()  # noqa: RUF009
    top_k: int = 1
    min_confidence: float = MIN_CONFIDENCE
    claimed: str | None = None
    """The person to decide on, in place of the first candidate."""


@dataclass(frozen=True, eq=False)
class Recognition:
    face: Face
    scores: Scores | None
    """None if nobody is enrolled."""
    candidates: list[Candidate]
    decision: Decision

    @property
    def key(self) -> str | None:
        """The first candidate, if the decision is to name them."""
        return None if self.decision.reject_reason else self.candidates[0].key


def recognise(detections: list[Detection], gallery: Gallery, query: Query) -> list[Recognition]:
    """A result for each face. A doubtful detection that proves to be one stands for the picture."""
    if not gallery:
        nobody = Decision(0.0, RejectReason.NOBODY_ENROLLED)
        return [Recognition(one.face, None, [], nobody) for one in detections if not one.doubtful]
    results = []
    for detection in detections:
        features = extract(detection)
        scores = score(features, gallery)
        if detection.doubtful and not _is_a_face(scores):
            continue
        candidates = query.ranker.rank(scores, gallery, query.top_k)
        claimed, rival = weigh(scores, query.claimed or candidates[0].key)
        decision = decide(claimed, rival, features.quality, query.min_confidence)
        results.append(Recognition(detection.face, scores, candidates, decision))
        if detection.doubtful:
            break
    return results


def _is_a_face(scores: Scores) -> bool:
    """Whether it is an enrolled person beyond doubt, and so a face, however little shows."""
    evidence = weigh(scores, scores.relit.best)
    return decide(*evidence, scores.features.quality, _BEYOND_DOUBT).reject_reason is None
