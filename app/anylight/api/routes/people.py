"""List, show, rename and erase people."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from anylight.api import replies
from anylight.api.dependencies import ServiceDep
from anylight.api.openapi import errors, picture
from anylight.api.parameters import Collection, PersonInPath
from anylight.api.problems import Problem
from anylight.api.routing import Route
from anylight.gallery import metadata, people
from anylight.gallery.names import DEFAULT_COLLECTION

router = APIRouter(route_class=Route, tags=["People"], responses=errors(401, 403, 404))


_METADATA = f"Your own data on them, up to {metadata.MAX_BYTES:,} bytes. Anylight only keeps it."


class NewPerson(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(examples=["Ada Lovelace"])
    metadata: dict[str, Any] = Field({}, description=_METADATA, examples=[{"badge": 1815}])


class Change(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str | None = Field(None, description="The new name.", examples=["Ada Lovelace"])
    metadata: dict[str, Any] | None = Field(
        None, description=f"{_METADATA} It replaces all that was there.", examples=[{"badge": 1815}]
    )


@router.get("/people", summary="List people")
async def list_people(
    service: ServiceDep,
    collection: Collection = DEFAULT_COLLECTION,
    search: Annotated[str, Query(description="Only names that contain this.")] = "",
    offset: Annotated[int, Query(ge=0, description="How many to skip.")] = 0,
    limit: Annotated[int, Query(ge=1, le=1000, description="How many to return.")] = 100,
) -> replies.People:
    """In alphabetical order, a page at a time. Order and search ignore accents and case."""
    context = service.context
    page, total = await service.read(people.page, context, collection, search, offset, limit)
    shown = [replies.Person.model_validate(vars(each.person) | vars(each)) for each in page]
    return replies.People(people=shown, total=total, offset=offset, limit=limit)


@router.post(
    "/people",
    summary="Add a person with no photos yet",
    status_code=201,
    responses=errors(409, 507),
)
async def add_person(
    service: ServiceDep, person: NewPerson, collection: Collection = DEFAULT_COLLECTION
) -> replies.Profile:
    """`/enroll` does not need this first. Nobody is recognised until they have a photo."""
    return _profile(
        await service.write(people.add, service.context, collection, person.name, person.metadata)
    )


@router.get(
    "/people/{person:path}/basis",
    summary="Draw what was learnt of a person",
    response_class=Response,
    responses=errors(409) | picture("The basis images, then the eigenspace.", "image/png"),
)
async def draw_basis(
    service: ServiceDep, person: PersonInPath, collection: Collection = DEFAULT_COLLECTION
) -> Response:
    """The three basis images and the normalised eigenspace, side by side."""
    drawn = await service.read(people.basis, service.context, collection, person)
    return Response(drawn, media_type="image/png")


@router.get("/people/{person:path}", summary="Show a person")
async def show_person(
    service: ServiceDep, person: PersonInPath, collection: Collection = DEFAULT_COLLECTION
) -> replies.Profile:
    """With their images, and advice on which photos would help."""
    return _profile(await service.read(people.show, service.context, collection, person))


@router.patch(
    "/people/{person:path}",
    summary="Rename a person, or set their metadata",
    responses=errors(409, 507),
)
async def change_person(
    service: ServiceDep,
    person: PersonInPath,
    change: Change,
    collection: Collection = DEFAULT_COLLECTION,
) -> replies.Profile:
    """A key that is left out keeps its value. The id stays, and nothing needs training again."""
    # Null empties the metadata, as it would in a merge patch.
    data = (change.metadata or {}) if "metadata" in change.model_fields_set else None
    if change.name is None and data is None:
        raise Problem(422, "invalid_value", "Send the key 'name', 'metadata' or both.")
    return _profile(
        await service.write(people.change, service.context, collection, person, change.name, data)
    )


@router.delete(
    "/people/{person:path}", summary="Erase a person", status_code=204, responses=errors(507)
)
async def erase_person(
    service: ServiceDep, person: PersonInPath, collection: Collection = DEFAULT_COLLECTION
) -> None:
    """Their name, images and models go for good, and so does the SVM that was trained on them."""
    await service.write(people.erase, service.context, collection, person)


def _profile(profile: people.Profile) -> replies.Profile:
    return replies.Profile.model_validate(vars(profile.person) | vars(profile))
