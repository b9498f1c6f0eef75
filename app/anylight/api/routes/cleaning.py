"""Clean."""

from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Query, Response

from anylight.api import replies
from anylight.api.dependencies import Photo, ServiceDep
from anylight.api.openapi import RAW_IMAGE, errors, picture
from anylight.api.parameters import Collection
from anylight.api.routes.recognition import REASONS, in_base64
from anylight.api.routing import Route
from anylight.arrays import Array
from anylight.gallery import cleaning
from anylight.gallery.cleaning import Cleaned
from anylight.gallery.names import DEFAULT_COLLECTION
from anylight.imaging import views
from anylight.inspection.cleaning import Cleaning
from anylight.inspection.defects import THRESHOLD

router = APIRouter(route_class=Route, tags=["Recognition"], responses=errors(401, 403, 404, 415))

View = Literal["input", "projection", "cleaned", "noise_mask", "panel"]


@router.post(
    "/clean",
    summary="Find and remove what does not belong on a face or a part",
    response_model=replies.Cleaning,
    responses=errors(409) | picture("JSON, or with `view` that picture alone.", "image/png"),
    openapi_extra=RAW_IMAGE,
)
async def clean(
    service: ServiceDep,
    photo: Photo,
    collection: Collection = DEFAULT_COLLECTION,
    person: Annotated[
        str | None,
        Query(description="Whose face, or which part, it is. By default whoever is recognised."),
    ] = None,
    view: Annotated[
        View | None, Query(description="Return one PNG. `panel` has all four side by side.")
    ] = None,
    face: Annotated[int, Query(ge=0, description="Which face, from 0 for the largest.")] = 0,
    threshold: Annotated[
        float,
        Query(
            gt=0,
            le=10,
            description="θ: how far brightness may be off, as a share. Lower finds more.",
        ),
    ] = THRESHOLD,
) -> replies.Cleaning | Response:
    """Noise is what the enrolled images cannot explain: a cover, a defect, or a new shadow."""

    def work() -> replies.Cleaning | Response:
        found = cleaning.clean(service.context, collection, photo, person, face, threshold)
        if view is None:
            return _cleaning(found)
        drawn = _views(found.cleaning)
        shown = views.side_by_side([*drawn.values()]) if view == "panel" else drawn[view]
        return Response(views.png(shown), media_type="image/png")

    return await service.compute(work)


def _cleaning(found: Cleaned) -> replies.Cleaning:
    result, drawn = found.cleaning, _views(found.cleaning)
    if result.cleaned is result.input:
        del drawn["cleaned"]
    pictures = in_base64(drawn)
    pictures.setdefault("cleaned", pictures["input"])
    return replies.Cleaning(
        person=None if found.reject_reason else found.closest.name,
        person_id=None if found.reject_reason else found.closest.id,
        reason=found.reject_reason and REASONS[found.reject_reason],
        compared_with=found.closest.name,
        compared_with_id=found.closest.id,
        box=replies.Box.model_validate(result.box),
        noise_rate=result.noise_rate,
        noise_fraction=result.noise_fraction,
        iterations=result.iterations,
        coefficients=result.coefficients,
        regions=[replies.Region.model_validate(region) for region in result.regions],
        **pictures,
    )


def _views(result: Cleaning) -> dict[str, Array]:
    return {name: getattr(result, name) for name in get_args(View) if name != "panel"}
