"""Rendered people to try the service on."""

from typing import Annotated

from fastapi import APIRouter, Path, Response

from anylight.api import replies
from anylight.api.dependencies import ServiceDep
from anylight.api.openapi import errors, picture
from anylight.api.routing import Route
from anylight.gallery import demo

router = APIRouter(route_class=Route, tags=["Demo"], responses=errors(401, 403))

ProbeName = Annotated[str, Path(description="From `GET /demo`.", examples=["ada-side-light.png"])]


@router.post("/demo", summary="Enrol the demo's people", responses=errors(404, 409, 507))
async def set_up_demo(service: ServiceDep) -> replies.Demo:
    """Rendered heads, enrolled and trained in the collection `demo`. It is safe to repeat."""
    summary, names = await service.train(demo.set_up, service.context)
    collection = replies.Collection.model_validate(summary)
    return replies.Demo(
        collection=collection, people=names, probes=(await list_probes(service)).probes
    )


@router.get("/demo", summary="List the demo's probes")
async def list_probes(service: ServiceDep) -> replies.Probes:
    """Pictures to recognise with `?collection=demo`. Each is named for whom it shows."""
    return replies.Probes(probes=list(await service.read(demo.probes)))


@router.get(
    "/demo/{filename}",
    summary="Fetch one of the demo's probes",
    response_class=Response,
    responses=errors(404) | picture("The probe.", "image/png"),
)
async def show_probe(service: ServiceDep, filename: ProbeName) -> Response:
    """None is lit as the enrolled photos are."""
    return Response(await service.read(demo.probe, filename), media_type="image/png")
