"""Clean."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from anylight.api import replies
from anylight.api.dependencies import Photo, ServiceDep
from anylight.api.openapi import RAW_IMAGE, errors, picture
from anylight.api.parameters import Collection
from anylight.api.routes.recognition import REASONS, in_base64
from anylight.api.routing import Route
from anylight.gallery import cleaning
from anylight.gallery.cleaning import Cleaned
from anylight.gallery.names import DEFAULT_COLLECTION
from anylight.imaging import views

router = APIRouter(route_class=Route, tags=["Recognition"], responses=errors(401, 403, 404, 415))

View = Literal["input", "projection", "cleaned", "noise_mask", "panel"]


@router.post(
    "/clean",
    summary="Find and remove what does not belong on a face",
    response_model=replies.Cleaning,
    responses=errors(409) | picture("JSON, or with `view` that picture alone.", "image/png"),
    openapi_extra=RAW_IMAGE,
)
async def clean(
    service: ServiceDep,
    photo: Photo,
    collection: Collection = DEFAULT_COLLECTION,
    person: Annotated[
        str | None, Query(description="Whose face it is. By default whoever is recognised.")
    ] = None,
    view: Annotated[
        View | None, Query(description="Return one PNG. `panel` has all four side by side.")
    ] = None,
    face: Annotated[int, Query(ge=0, description="Which face, from 0 for the largest.")] = 0,
) -> replies.Cleaning | Response:
    """Shadows, highlights and covers are noise: what the person's eigenspace cannot express."""

    def work() -> replies.Cleaning | Response:
        found = cleaning.clean(service.context, collection, photo, person, face)
        if view is None:
            return _cleaning(found)
        shown = (
            views.side_by_side([*found.views.values()]) if view == "panel" else found.views[view]
        )
        return Response(views.png(shown), media_type="image/png")

    return await service.compute(work)


def _cleaning(found: Cleaned) -> replies.Cleaning:
    return replies.Cleaning(
        person=None if found.reject_reason else found.closest.name,
        person_id=None if found.reject_reason else found.closest.id,
        reason=found.reject_reason and REASONS[found.reject_reason],
        compared_with=found.closest.name,
        compared_with_id=found.closest.id,
        box=replies.Box.model_validate(found.box),
        noise_rate=found.cleaning.noise_rate,
        noise_fraction=found.cleaning.noise_fraction,
        iterations=found.cleaning.iterations,
        coefficients=found.cleaning.coefficients,
        **in_base64(found.views),
    )
