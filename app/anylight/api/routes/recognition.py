"""Recognise, track, verify and compare."""

from base64 import b64encode
from typing import Annotated

from fastapi import APIRouter, Query, Request

from anylight.api import replies
from anylight.api.access import Role, not_for_the_door
from anylight.api.dependencies import PersonInForm, Photo, Photos, ServiceDep, metrics_of, role_of
from anylight.api.openapi import RAW_IMAGE, errors
from anylight.api.parameters import Collection, WhichFace
from anylight.api.problems import Problem
from anylight.api.routing import Route
from anylight.arrays import Array
from anylight.gallery import comparing, recognition, tracking
from anylight.gallery.names import DEFAULT_COLLECTION
from anylight.gallery.recognition import FaceResult
from anylight.imaging import views
from anylight.recognition.decision import MIN_CONFIDENCE, RejectReason
from anylight.recognition.methods import Method

router = APIRouter(route_class=Route, tags=["Recognition"], responses=errors(401, 403, 404, 415))

MinConfidence = Annotated[
    float, Query(ge=0, le=1, description="Below this, the answer is unknown or no match.")
]

_METHODS = (
    "By default `fused` with face framing and the networks, or else `relit`. `svm` needs `/train`."
)
_NO_FACE = "No face was found. Look at the camera from closer by, and try again."
_NO_MATCH = "The face does not fit this person well enough."
REASONS = {
    RejectReason.NOBODY_ENROLLED: "Nobody is enrolled in this collection. Enrol with POST /enroll.",
    RejectReason.NO_MATCH: (
        "Nobody enrolled is like this. If this person is enrolled, enrol more photos of them "
        "taken by this camera."
    ),
    RejectReason.AMBIGUOUS: (
        "Two enrolled people fit equally well. If they are one person, delete one of the two. "
        "Otherwise try again with more of the face lit and uncovered."
    ),
    RejectReason.TOO_LITTLE_DETAIL: (
        "Too little of a face shows to tell. Add light, come closer or uncover the face."
    ),
    RejectReason.TOO_SMALL: "The face is too small to tell. Come closer, or send a larger picture.",
    RejectReason.BLURRED: "The face is too blurred to tell. Hold still, add light or focus.",
    RejectReason.TURNED_AWAY: "The face is turned too far away to tell. Look towards the camera.",
    RejectReason.SHARED_TRAIT: (
        "What fits an enrolled photo is something on both pictures, such as a mask, glasses or a "
        "backdrop, and the rest is not enough. Try without it, and enrol a plain photo."
    ),
}
_PAIR_REASONS = REASONS | {
    RejectReason.NO_MATCH: "The two faces are not alike enough.",
    RejectReason.SHARED_TRAIT: (
        "What is alike is something on both pictures, such as a mask, glasses or a backdrop, and "
        "the rest is not enough. Try without it."
    ),
}
_OF_THE_GALLERY = (RejectReason.AMBIGUOUS, RejectReason.SHARED_TRAIT)
"""These tell of a near miss, and the others of the picture alone."""


@router.post(
    "/recognize",
    summary="Say who is in a picture",
    responses=errors(409),
    openapi_extra=RAW_IMAGE,
)
async def recognize(
    request: Request,
    service: ServiceDep,
    photo: Photo,
    collection: Collection = DEFAULT_COLLECTION,
    method: Annotated[Method | None, Query(description=_METHODS)] = None,
    top_k: Annotated[int, Query(ge=1, le=1000, description="Candidates for each face.")] = 5,
    min_confidence: MinConfidence = MIN_CONFIDENCE,
    explain: Annotated[bool, Query(description="Add a reconstruction and a noise mask.")] = False,
) -> replies.Recognition:
    """The method ranks the enrolled people, and one check then names the best or says unknown."""
    door = _at_the_door(request, min_confidence)
    if door and (explain or "top_k" in request.query_params):
        raise not_for_the_door("The door key gets no candidates and no images.")

    def work() -> replies.Recognition:
        seen = recognition.recognise(
            service.context,
            collection,
            photo,
            method,
            top_k,
            min_confidence,
            explain,
        )
        faces = [_face(result, door) for result in seen.results]
        return replies.Recognition(
            method=seen.method, width=seen.width, height=seen.height, faces=faces
        )

    reply = await service.compute(work)
    for outcome in [face.reason_code or "named" for face in reply.faces] or ["no_face"]:
        metrics_of(request).decided(reply.method, outcome)
    return reply


@router.post("/track", summary="Say who passes through a camera's frames")
async def track(
    request: Request,
    service: ServiceDep,
    frames: Photos,
    collection: Collection = DEFAULT_COLLECTION,
    top_k: Annotated[int, Query(ge=1, le=1000, description="Candidates for each track.")] = 5,
    min_confidence: MinConfidence = MIN_CONFIDENCE,
) -> replies.Tracks:
    """It takes several `file`, in order. Each face is followed, and decided on once."""
    door = _at_the_door(request, min_confidence)
    if door and "top_k" in request.query_params:
        raise not_for_the_door("The door key gets no candidates.")
    seen = await service.compute(
        tracking.track, service.context, collection, frames, top_k, min_confidence
    )
    tracks = [_track(result, door) for result in seen.tracks]
    for outcome in [one.reason_code or "named" for one in tracks] or ["no_face"]:
        metrics_of(request).decided("track", outcome)
    return replies.Tracks(method=seen.method, tracks=tracks)


@router.post(
    "/verify",
    summary="Say whether a picture shows one person",
    openapi_extra=RAW_IMAGE,
)
async def verify(
    request: Request,
    service: ServiceDep,
    person: PersonInForm,
    photo: Photo,
    collection: Collection = DEFAULT_COLLECTION,
    min_confidence: MinConfidence = MIN_CONFIDENCE,
    face: WhichFace = None,
) -> replies.Verification:
    """The same check as `/recognize` makes, for the person named."""
    door = _at_the_door(request, min_confidence)
    verdict = await service.compute(
        recognition.verify, service.context, collection, photo, person, min_confidence, face, door
    )
    match = verdict.reject_reason is None
    outcome = "match" if match else "no_match" if verdict.box else "no_face"
    metrics_of(request).decided("verify", outcome)
    reason = {"no_match": _NO_MATCH, "no_face": _NO_FACE}.get(outcome)
    if verdict.box and verdict.reject_reason not in (None, RejectReason.NO_MATCH) and not door:
        reason = REASONS[verdict.reject_reason]
    return replies.Verification(
        match=match,
        person_id=verdict.person_id if match or not door else None,
        confidence=verdict.confidence if match or not door else 0,
        box=replies.Box.model_validate(verdict.box) if verdict.box else None,
        reason=reason,
    )


@router.post("/compare", summary="Say whether two pictures show one person")
async def compare(
    request: Request,
    service: ServiceDep,
    photos: Photos,
    min_confidence: MinConfidence = MIN_CONFIDENCE,
    first_face: WhichFace = None,
    second_face: WhichFace = None,
) -> replies.Comparison:
    """It takes two `file`. Nobody need be enrolled, and nothing is stored."""
    if len(photos) != 2:
        code = "missing_field" if len(photos) < 2 else "repeated_field"
        advice = "Send it twice (curl -F file=@a.jpg -F file=@b.jpg)."
        raise Problem(422, code, f"This call takes two 'file', and got {len(photos)}. {advice}")
    pair = await service.compute(
        comparing.compare, service.context, photos, (first_face, second_face), min_confidence
    )
    why = pair.decision.reject_reason
    metrics_of(request).decided("compare", "no_match" if why else "match")
    return replies.Comparison(
        match=why is None,
        confidence=pair.decision.confidence,
        boxes=[replies.Box.model_validate(box) for box in pair.boxes],
        reason=why and _PAIR_REASONS[why],
    )


def _at_the_door(request: Request, min_confidence: float) -> bool:
    role = role_of(request)
    if role is Role.DOOR and min_confidence < MIN_CONFIDENCE:
        # It would name the best candidate for any face, and so list the people.
        raise not_for_the_door(f"The door key may not lower min_confidence below {MIN_CONFIDENCE}.")
    return role is Role.DOOR


def _face(result: FaceResult, door: bool) -> replies.Face:
    """A door learns nothing of a near miss, which would let a picture be tuned until it passes."""
    candidates = [
        replies.Candidate(
            person=person.name,
            person_id=person.id,
            score=candidate.score,
            support=candidate.support,
            light=candidate.light,
        )
        for person, candidate in result.candidates.items()
    ]
    cues = [
        replies.Cue(cue=cue, person=person.name, person_id=person.id, confidence=confidence)
        for cue, (person, confidence) in result.cues.items()
    ]
    reject_reason = (
        RejectReason.NO_MATCH
        if door and result.reject_reason in _OF_THE_GALLERY
        else result.reject_reason
    )
    return replies.Face(
        box=replies.Box.model_validate(result.box),
        person=result.person.name if result.person else None,
        person_id=result.person.id if result.person else None,
        confidence=0 if door and reject_reason else result.confidence,
        reason=reject_reason and REASONS[reject_reason],
        reason_code=reject_reason,
        candidates=None if door else candidates,
        cues=cues or None,
        **in_base64(result.views),
    )


def _track(result: tracking.TrackResult, door: bool) -> replies.Track:
    boxes = [
        replies.FrameBox(frame=frame, box=replies.Box.model_validate(box))
        for frame, box in result.boxes.items()
    ]
    decision = _face(result.face, door).model_dump()
    return replies.Track(**decision, best_frame=result.best_frame, boxes=boxes)


def in_base64(drawn: dict[str, Array]) -> dict[str, str]:
    return {name: b64encode(views.png(view)).decode() for name, view in drawn.items()}
