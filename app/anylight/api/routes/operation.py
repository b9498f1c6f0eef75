"""Health and metrics."""

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse

from anylight.api import replies
from anylight.api.dependencies import ServiceDep, metrics_of
from anylight.api.openapi import errors
from anylight.api.routing import Route
from anylight.gallery import collections
from anylight.gallery.names import DEFAULT_COLLECTION
from anylight.gallery.provisioning import HOW_TO_GET_THEM, WITHOUT

router = APIRouter(route_class=Route, tags=["Operation"], responses=errors())


@router.get("/health", summary="Say whether it can answer", openapi_extra={"security": []})
async def health(service: ServiceDep) -> replies.Health:
    """200 once the models are loaded, for as long as the database answers. It needs no key."""
    await service.read(service.context.snapshots.current, DEFAULT_COLLECTION)
    # The cause can hold a path, and anybody may ask.
    notice = None if service.context.networks else f"{WITHOUT} {HOW_TO_GET_THEM}"
    return replies.Health(status="ok", networks=notice is None, notice=notice)


@router.get(
    "/metrics",
    summary="Metrics for Prometheus",
    response_class=PlainTextResponse,
    responses=errors(401, 403),
)
async def metrics(request: Request, service: ServiceDep) -> PlainTextResponse:
    """Latency by route, outcomes and the gallery's size. No label holds a name."""
    text = await service.read(lambda: metrics_of(request).text(collections.every(service.context)))
    return PlainTextResponse(text, media_type="text/plain; version=0.0.4")
