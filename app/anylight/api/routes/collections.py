"""List, create, change and erase collections."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict, Field

from anylight.api import replies
from anylight.api.dependencies import ServiceDep
from anylight.api.openapi import errors
from anylight.api.parameters import NameInPath
from anylight.api.routing import Route
from anylight.detection.face import Framing
from anylight.gallery import collections

router = APIRouter(route_class=Route, tags=["Collections"], responses=errors(401, 403, 404))


class CollectionSettings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    framing: Framing | None = Field(
        None,
        description="`face` finds and aligns faces. With `whole`, each image is the subject.",
        examples=["whole"],
    )


@router.get("/collections", summary="List collections")
async def list_collections(service: ServiceDep) -> replies.Collections:
    """`default` first, then the rest by name."""
    every = await service.read(collections.every, service.context)
    return replies.Collections.model_validate({"collections": every})


@router.get("/collections/{name}", summary="Show a collection, and the progress of its training")
async def show_collection(service: ServiceDep, name: NameInPath) -> replies.Collection:
    """Any replica can answer, whichever one is training."""
    summary = await service.read(collections.show, service.context, name)
    return replies.Collection.model_validate(summary)


@router.put(
    "/collections/{name}",
    summary="Create a collection, or change an empty one",
    response_description="It existed.",
    responses=errors(409, 507) | {201: {"model": replies.Collection, "description": "Created."}},
)
async def put_collection(
    service: ServiceDep,
    response: Response,
    name: NameInPath,
    settings: CollectionSettings | None = None,
) -> replies.Collection:
    """A key that is left out keeps its value. A new collection has `face` framing."""
    framing = settings.framing if settings else None
    summary, created = await service.write(collections.put, service.context, name, framing)
    response.status_code = 201 if created else 200
    return replies.Collection.model_validate(summary)


@router.delete(
    "/collections/{name}", summary="Erase a collection", status_code=204, responses=errors(507)
)
async def erase_collection(service: ServiceDep, name: NameInPath) -> None:
    """With everyone in it. `default` is left empty, as new."""
    await service.write(collections.erase, service.context, name)
