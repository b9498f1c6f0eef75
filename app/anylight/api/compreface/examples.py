"""Examples, which are Anylight's enrolled images."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from anylight.api.compreface.ids import image_id_of, uuid_of
from anylight.api.compreface.keyed import KeyedCollection
from anylight.api.compreface.protocol import PREFIX
from anylight.api.compreface.reading import LenientRoute
from anylight.api.dependencies import Photo, ServiceDep
from anylight.api.problems import Problem
from anylight.gallery import enrolment, images
from anylight.gallery.errors import NotFound

router = APIRouter(prefix=PREFIX, route_class=LenientRoute)

_LARGEST_INTEGER = 2**31 - 1


class Example(BaseModel):
    image_id: UUID
    subject: str


class Examples(BaseModel):
    faces: list[Example]
    page_number: int
    page_size: int
    total_pages: int
    total_elements: int


@router.post("/recognition/faces", status_code=201)
async def add_example(
    service: ServiceDep,
    collection: KeyedCollection,
    photo: Photo,
    subject: str | None = None,
    force: bool = False,
) -> Example:
    if subject is None:
        raise Problem(400, "missing_option", "'subject' is missing. Send it as ?subject=NAME")
    done = await service.write(
        enrolment.enrol, service.context, collection, subject, [photo], None, force
    )
    [submission] = done.submissions
    if submission.refusal:
        raise submission.refusal
    assert submission.image
    assert done.profile
    return Example(image_id=uuid_of(submission.image.id), subject=done.profile.person.name)


@router.get("/recognition/faces")
async def list_examples(
    service: ServiceDep,
    collection: KeyedCollection,
    subject: str = "",
    page: Annotated[int, Query(ge=0, le=_LARGEST_INTEGER)] = 0,
    size: Annotated[int, Query(ge=1, le=_LARGEST_INTEGER)] = 20,
) -> Examples:
    names, total = await service.read(
        images.page, service.context, collection, subject or None, page * size, size
    )
    return Examples(
        faces=_examples(names),
        page_number=page,
        page_size=size,
        total_pages=-(-total // size),
        total_elements=total,
    )


@router.delete("/recognition/faces")
async def erase_examples_of(
    service: ServiceDep, collection: KeyedCollection, subject: str | None = None
) -> dict[str, int]:
    """With no `subject`, everyone's. An empty one is refused: it is an unset variable."""
    return {"deleted": await service.write(images.erase_all, service.context, collection, subject)}


@router.post("/recognition/faces/delete")
async def erase_examples(
    service: ServiceDep, collection: KeyedCollection, image_ids: list[UUID]
) -> list[Example]:
    wanted = [image_id_of(each) for each in image_ids]
    return _examples(await service.write(images.erase_some, service.context, collection, wanted))


@router.delete("/recognition/faces/{image_id}")
async def erase_example(
    service: ServiceDep, collection: KeyedCollection, image_id: UUID
) -> Example:
    if erased := await erase_examples(service, collection, [image_id]):
        return erased[0]
    raise images.not_found()


@router.get("/recognition/faces/{image_id}/img")
async def download_example(
    service: ServiceDep, collection: KeyedCollection, image_id: UUID
) -> Response:
    """The protocol answers an unknown id with no bytes."""
    try:
        data, kind = await service.read(
            images.show, service.context, collection, image_id_of(image_id), None
        )
    except NotFound:
        return Response(media_type="application/octet-stream")
    return Response(data, media_type=kind)


@router.get("/static/{key}/images/{image_id}")
async def link_to_example(
    service: ServiceDep, collection: KeyedCollection, image_id: UUID
) -> Response:
    """The guard has checked the key."""
    response = await download_example(service, collection, image_id)
    response.headers["Cross-Origin-Resource-Policy"] = "cross-origin"
    return response


def _examples(names: dict[str, str]) -> list[Example]:
    return [Example(image_id=uuid_of(image), subject=name) for image, name in names.items()]
