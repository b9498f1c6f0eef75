"""List, show, rename and erase people."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from anylight.api import replies
from anylight.api.calls import Call, Route
from anylight.api.manual import Terms, errors, picture
from anylight.api.parameters import Collection, PersonInPath
from anylight.gallery import people
from anylight.gallery.names import DEFAULT_COLLECTION

router = APIRouter(route_class=Route, tags=["People"], responses=errors(401, 403, 404))


class Renaming(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(description="The new name.", examples=["Ada Lovelace"])


@router.get("/people", summary="List people")
async def list_people(
    call: Call,
    collection: Collection = DEFAULT_COLLECTION,
    search: Annotated[str, Query(description="Only names that contain this, in any case.")] = "",
    offset: Annotated[int, Query(ge=0, description="How many to skip.")] = 0,
    limit: Annotated[int, Query(ge=1, le=1000, description="How many to return.")] = 100,
) -> replies.People:
    """In alphabetical order, a page at a time."""
    context = call.service.context
    page, total = await call.service.read(people.page, context, collection, search, offset, limit)
    shown = [
        replies.Person.model_validate(vars(person) | {"images": images})
        for person, images in page.items()
    ]
    return replies.People(people=shown, total=total, offset=offset, limit=limit)


@router.get(
    "/people/{person:path}/basis",
    summary="Draw what was learnt of a person",
    response_class=Response,
    responses=picture("The basis images, then the eigenspace.", "image/png"),
)
async def draw_basis(
    call: Call, person: PersonInPath, collection: Collection = DEFAULT_COLLECTION
) -> Response:
    """The three basis images and the normalised eigenspace, side by side."""
    drawn = await call.service.read(people.basis, call.service.context, collection, person)
    return Response(drawn, media_type="image/png")


@router.get("/people/{person:path}", summary="Show a person")
async def show_person(
    call: Call, person: PersonInPath, collection: Collection = DEFAULT_COLLECTION
) -> replies.Profile:
    """With their images, and advice on which photos would help."""
    return _profile(await call.service.read(people.show, call.service.context, collection, person))


@router.patch(
    "/people/{person:path}",
    summary="Rename a person",
    responses=errors(409, 507),
    openapi_extra=Terms(keys=("name",), example='{"name": "Ada Lovelace"}').openapi(),
)
async def rename_person(
    call: Call, person: PersonInPath, change: Renaming, collection: Collection = DEFAULT_COLLECTION
) -> replies.Profile:
    """The id stays, and nothing needs training again."""
    context = call.service.context
    return _profile(
        await call.service.write(people.rename, context, collection, person, change.name)
    )


@router.delete(
    "/people/{person:path}", summary="Erase a person", status_code=204, responses=errors(507)
)
async def erase_person(
    call: Call, person: PersonInPath, collection: Collection = DEFAULT_COLLECTION
) -> None:
    """Their name, images and models go for good, and so does the SVM that was trained on them."""
    await call.service.write(people.erase, call.service.context, collection, person)


def _profile(profile: people.Profile) -> replies.Profile:
    return replies.Profile.model_validate(vars(profile.person) | vars(profile))
