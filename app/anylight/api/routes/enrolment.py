"""Enrol and train, and the images that are enrolled."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response

from anylight.api import problems, replies
from anylight.api.dependencies import PersonInForm, Photo, Photos, ServiceDep
from anylight.api.openapi import RAW_IMAGE, errors, picture
from anylight.api.parameters import Collection, MaxSide, WhichFace
from anylight.api.problems import Problem
from anylight.api.routing import Route
from anylight.gallery import enrolment, images, training, uploads
from anylight.gallery.names import DEFAULT_COLLECTION

router = APIRouter(route_class=Route, tags=["Enrolment"], responses=errors(401, 403, 404))

ImageId = Annotated[str, Path(description="From `/enroll` or `/people`.")]
OwnCollection = Annotated[str | None, Query(description="If given, the image must be in it.")]
_PICTURE = picture("Upright, and with no metadata.", "image/jpeg", "image/png")


@router.post(
    "/enroll",
    summary="Add photos of a person",
    status_code=201,
    responses=errors(409, 415, 507),
    openapi_extra=RAW_IMAGE,
)
async def enroll(
    request: Request,
    service: ServiceDep,
    person: PersonInForm,
    photos: Photos,
    collection: Collection = DEFAULT_COLLECTION,
    face: WhichFace = None,
    force: Annotated[
        bool, Query(description="Take a photo that looks like another person.")
    ] = False,
) -> replies.Enrolment:
    """Creates the person if need be, and takes effect at once for every method but `svm`.

    One photo works. Three or more work better, and the advice says which. A file that the person
    has already is stored once. If every file is refused, so is the request.
    """
    done = await service.write(
        enrolment.enrol, service.context, collection, person, photos, face, force
    )
    faults = [
        (each.upload.filename, problems.of_refusal(request, each.refusal))
        for each in done.submissions
        if each.refusal
    ]
    refused = [
        replies.RefusedFile.model_validate(
            {"filename": filename, "code": fault.code, "reason": str(fault), **fault.facts}
        )
        for filename, fault in faults
    ]
    if done.profile is None:
        raise _all_refused([fault for _, fault in faults], refused)
    stored = [
        replies.EnrolledImage(
            **vars(each.image),
            new=each.is_new,
            box=replies.Box.model_validate(done.profile.boxes[each.image.id]),
        )
        for each in done.submissions
        if each.image
    ]
    return replies.Enrolment(
        person=done.profile.person.name,
        person_id=done.profile.person.id,
        images=stored,
        refused=refused,
        image_count=len(done.profile.images),
        lights=done.profile.lights,
        advice=[
            replies.Advice(**vars(advice), person_id=done.other_ids.get(advice.person))
            for advice in done.advice
        ],
    )


@router.post("/train", summary="Bring the SVM up to date", responses=errors(409, 507))
async def train(
    service: ServiceDep, collection: Collection = DEFAULT_COLLECTION
) -> replies.Training:
    """Only `svm` needs this. Recognition goes on meanwhile.

    It answers when it is done. Until then, `GET /collections/{name}` shows its progress.
    """
    report = await service.train(training.train, service.context, collection)
    return replies.Training.model_validate(report)


@router.get(
    "/images/{id}", summary="Show an enrolled image", response_class=Response, responses=_PICTURE
)
async def show_image(
    service: ServiceDep,
    id: ImageId,  # noqa: A002
    collection: OwnCollection = None,
    max_side: MaxSide = None,
) -> Response:
    """Re-encoded as JPEG or PNG, so that it carries no GPS position or other metadata."""
    data, kind = await service.read(images.show, service.context, collection, id, max_side)
    return Response(data, media_type=kind)


@router.delete("/images/{id}", summary="Erase an image", status_code=204, responses=errors(507))
async def erase_image(service: ServiceDep, id: ImageId, collection: OwnCollection = None) -> None:  # noqa: A002
    """The person is learnt again without it. A person's last image takes them with it."""
    await service.write(images.erase, service.context, collection, id)


@router.post(
    "/preview",
    summary="Turn any upload into a picture that a browser shows",
    response_class=Response,
    responses=errors(415) | _PICTURE,
    openapi_extra=RAW_IMAGE,
)
async def preview(service: ServiceDep, photo: Photo, max_side: MaxSide = None) -> Response:
    """For HEIC, TIFF, PGM and the like. Nothing is stored."""
    settings = service.context.settings
    data, kind = await service.compute(uploads.preview, photo, settings, max_side)
    return Response(data, media_type=kind)


def _all_refused(faults: list[Problem], refused: list[replies.RefusedFile]) -> Problem:
    first = faults[0]
    if len(faults) == 1:
        return Problem(first.status, first.code, str(first), refused=refused, **first.facts)
    detail = f"All {len(faults)} files were refused, each for a reason under 'refused'. {first}"
    if all(fault.code == first.code for fault in faults):
        return Problem(first.status, first.code, detail, refused=refused)
    return Problem(422, "no_usable_file", detail, refused=refused)
