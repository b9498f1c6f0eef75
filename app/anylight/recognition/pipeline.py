"""The way of every picture: detections, features, scores, decision."""

from collections.abc import Iterable
from dataclasses import dataclass

from anylight.detection.detections import Detection
from anylight.detection.face import Face, Framing
from anylight.detection.finding import MAX_FACES, find_faces
from anylight.imaging.picture import Picture
from anylight.networks.loading import Networks
from anylight.recognition.decision import MIN_CONFIDENCE, Decision, RejectReason, decide
from anylight.recognition.doubtful import proves_a_face
from anylight.recognition.features import Features, extract
from anylight.recognition.fused import Fused
from anylight.recognition.gallery import Gallery
from anylight.recognition.ranking import Candidate, Ranker
from anylight.recognition.relit import Relit
from anylight.recognition.scores import Scores, score
from anylight.recognition.weighing import weigh

Observation = tuple[Detection, Features]


@dataclass(frozen=True)
class Query:
    ranker: Ranker | None = None
    """By default `fused` where there is an embedding, and else `relit`."""
    top_k: int = 1
    min_confidence: float = MIN_CONFIDENCE
    claimed: str | None = None
    """The person to decide on, in place of the first candidate."""
    checked_by_relit: bool = True
    max_faces: int = MAX_FACES


@dataclass(frozen=True, eq=False)
class Recognition:
    detection: Detection
    scores: Scores | None
    """None if nobody is enrolled."""
    candidates: list[Candidate]
    decision: Decision

    @property
    def face(self) -> Face:
        return self.detection.face

    @property
    def key(self) -> str | None:
        """The first candidate, if the decision is to name them."""
        return None if self.decision.reject_reason else self.candidates[0].key


def recognise(
    picture: Picture, networks: Networks | None, gallery: Gallery, query: Query
) -> list[Recognition]:
    """A result for each face, largest first."""
    return identify(observe(picture, gallery.framing, networks, query.max_faces), gallery, query)


def observe(
    picture: Picture, framing: Framing, networks: Networks | None, max_faces: int = MAX_FACES
) -> list[Observation]:
    """The steps that are the same for every gallery."""
    detections = find_faces(picture, framing, networks, limit=max_faces)
    return [(detection, extract(detection, networks)) for detection in detections]


def identify(seen: Iterable[Observation], gallery: Gallery, query: Query) -> list[Recognition]:
    """A doubtful detection that proves to be a face stands for those that it overlaps."""
    if not gallery:
        nobody = Decision(0.0, RejectReason.NOBODY_ENROLLED)
        return [Recognition(one, None, [], nobody) for one, _ in seen if not one.doubtful]
    results: list[Recognition] = []
    proved: list[Face] = []
    for detection, features in seen:
        if any(face.box.overlaps(detection.face.box) for face in proved):
            continue
        scores = score(features, gallery)
        if detection.doubtful:
            if not proves_a_face(detection, scores):
                continue
            proved.append(detection.face)
        ranker = query.ranker or (Relit() if scores.cosines is None else Fused())
        candidates = ranker.rank(scores, gallery, query.top_k)
        claimed = query.claimed or candidates[0].key
        evidence = weigh(scores, claimed, with_relit=query.checked_by_relit)
        decision = decide(*evidence, features.quality, query.min_confidence)
        results.append(Recognition(detection, scores, candidates, decision))
    return results
