"""The calls that look at a picture: recognition, detection and both kinds of verification."""

from collections.abc import Iterable
from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, File, Query, Request, UploadFile
from pydantic import BaseModel, Field

from anylight.api.access import Role
from anylight.api.compreface.ids import image_id_of
from anylight.api.compreface.keyed import KeyedCollection
from anylight.api.compreface.protocol import PREFIX
from anylight.api.compreface.reading import LenientRoute
from anylight.api.compreface.similarity import similarity
from anylight.api.dependencies import Photo, ServiceDep, metrics_of, role_of, upload_of
from anylight.api.problems import Problem
from anylight.api.service import Service
from anylight.detection.detections import Detection
from anylight.gallery import comparing, recognition
from anylight.gallery.comparing import Match
from anylight.gallery.recognition import FaceResult
from anylight.imaging.picture import Box
from anylight.recognition.decision import MIN_CONFIDENCE

router = APIRouter(prefix=PREFIX, route_class=LenientRoute)

Json = dict[str, Any]

_MOST_PREDICTIONS = 1000


class _Options(BaseModel):
    """`face_plugins` is not among them: Anylight has none, and makes nothing up."""

    limit: int = Field(0, ge=0)
    det_prob_threshold: float = Field(0, ge=0, le=1)
    prediction_count: int = Field(1, ge=-1)
    status: bool = False

    def kept(self, faces: Iterable[Json]) -> list[Json]:
        likely = [face for face in faces if face["box"]["probability"] >= self.det_prob_threshold]
        if not likely:
            raise Problem(400, "no_face", "No face was found in the image.")
        return likely[: self.limit or None]

    def versions(self, service: Service) -> Json:
        detector, calculator = (
            ("YuNet", "SFace") if service.context.networks else ("cascade", "relit")
        )
        versions = {"detector": f"anylight.{detector}", "calculator": f"anylight.{calculator}"}
        return {"plugins_versions": versions} if self.status else {}


Options = Annotated[_Options, Query()]


@router.post("/recognition/recognize")
async def recognize(
    request: Request,
    service: ServiceDep,
    collection: KeyedCollection,
    photo: Photo,
    options: Options,
) -> Json:
    role = role_of(request)
    # The protocol's -1 asks for everyone.
    wanted = _MOST_PREDICTIONS if options.prediction_count < 0 else options.prediction_count
    top_k = 1 if role is Role.DOOR else min(max(wanted, 1), _MOST_PREDICTIONS)
    seen = await service.compute(
        recognition.recognise,
        service.context,
        collection,
        photo,
        None,
        top_k,
        MIN_CONFIDENCE,
        False,
    )
    for outcome in [face.reject_reason or "named" for face in seen.results] or ["no_face"]:
        metrics_of(request).decided(seen.method, outcome)
    faces = options.kept(_recognised(face, role) for face in seen.results)
    return {"result": faces, **options.versions(service)}


@router.post("/detection/detect")
async def detect(service: ServiceDep, photo: Photo, options: Options) -> Json:
    found = await service.compute(comparing.detect, service.context, photo)
    return {"result": options.kept(map(_detected, found)), **options.versions(service)}


@router.post("/recognition/faces/{image_id}/verify")
async def verify_against_example(
    service: ServiceDep, collection: KeyedCollection, image_id: UUID, photo: Photo, options: Options
) -> Json:
    name, matches = await service.compute(
        comparing.with_enrolled, service.context, collection, image_id_of(image_id), photo
    )
    faces = options.kept(_matched(match) | {"subject": name} for match in matches)
    return {"result": _best_first(faces), **options.versions(service)}


@router.post("/verification/verify")
async def verify(
    service: ServiceDep,
    source_image: Annotated[UploadFile, File()],
    target_image: Annotated[UploadFile, File()],
    options: Options,
) -> Json:
    source, matches = await service.compute(
        comparing.with_photo, service.context, upload_of(source_image), upload_of(target_image)
    )
    result = {
        "source_image_face": options.kept([_detected(source)])[0],
        "face_matches": _best_first(options.kept(map(_matched, matches))),
    }
    return {"result": [result | options.versions(service)]}


@router.post("/recognition/embeddings/recognize")
@router.post("/recognition/embeddings/faces/{image_id}/verify")
@router.post("/verification/embeddings/verify")
async def refuse_embeddings() -> None:
    detail = (
        "Anylight takes no raw embeddings: its decision needs the picture, and another model's "
        "numbers mean nothing to it. Send the image to the same call, without /embeddings."
    )
    raise Problem(400, "embeddings_refused", detail)


def _recognised(face: FaceResult, role: Role) -> Json:
    """The decision is on the first candidate alone. A door hears of nobody who is not named."""
    named = face.person is not None
    candidates = face.candidates if named or role is Role.OWNER else {}
    first = similarity(face.confidence, named)
    subjects = [
        {"subject": person.name, "similarity": 0.0 if place else first}
        for place, person in enumerate(candidates)
    ]
    box = _box(face.box, face.detection_score, face.confidence if named else 0)
    return {"box": box, "subjects": subjects}


def _detected(detection: Detection) -> Json:
    return {"box": _box(detection.face.box, detection.score)}


def _matched(match: Match) -> Json:
    detection, confidence = match.detection, match.decision.confidence
    accepted = match.decision.reject_reason is None
    box = _box(detection.face.box, detection.score, confidence if accepted else 0)
    return {"box": box, "similarity": similarity(confidence, accepted)}


def _best_first(faces: list[Json]) -> list[Json]:
    return sorted(faces, key=lambda face: -face["similarity"])


def _box(box: Box, score: float | None, known: float = 0) -> Json:
    """What is `known` to be somebody is a face, however dark. With no score, found counts as 1."""
    return {
        "probability": 1.0 if score is None else round(max(float(score), known), 5),
        "x_min": box.x,
        "y_min": box.y,
        "x_max": box.x + box.width,
        "y_max": box.y + box.height,
    }
