"""Errors in one shape: RFC 9457 problem details, with a stable code and what to do next."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from anylight.api.compreface import protocol
from anylight.api.replies import ProblemDetails
from anylight.gallery.errors import Conflict, Invalid, NotFound, Refusal, TooLarge, Unavailable
from anylight.store import errors as store

MEDIA_TYPE = "application/problem+json"

_STATUSES = {NotFound: 404, Conflict: 409, TooLarge: 413, Invalid: 422, Unavailable: 503}
_STORE_FAULTS = {
    store.StorageFull: (507, "storage_full", "Free some space, and send the request again."),
    store.StoreBusy: (503, "database_busy", "Try again."),
    store.StoreUnavailable: (503, "database_unavailable", "Try again once it is back."),
    store.StoreReadOnly: (503, "database_read_only", "Try again once it takes writes."),
    store.ErasurePending: (503, "erasure_pending", ""),
}
_REMEDIES = {
    "collection_not_found": (
        "GET /collections lists those that exist, and PUT /collections/{collection} creates it."
    ),
    "person_not_found": "GET /people?collection={collection} lists who is enrolled.",
    "image_not_found": "GET /people lists each person's images.",
    "svm_not_trained": "Call POST /train?collection={collection} first.",
    "no_images": "Add some with POST /enroll?collection={collection}.",
    "nobody_enrolled": "Enrol somebody with POST /enroll?collection={collection}.",
    "no_face": (
        "Use a photo in which the face looks at the camera. For images that already are the "
        "subject, such as an object under a fixed camera, make a collection with: curl -X PUT "
        """{server}collections/whole -H "X-API-Key: $KEY" -H 'Content-Type: application/json' """
        """-d '{{"framing": "whole"}}' and add ?collection=whole to each call."""
    ),
}
_HEADERS = {401: {"WWW-Authenticate": "APIKey"}, 503: {"Retry-After": "1"}}


class Problem(Exception):
    def __init__(self, status: int, code: str, detail: str, **facts: object) -> None:
        super().__init__(detail)
        self.status = status
        self.code = code
        self.facts = facts


EXPECTED = (Problem, Refusal, store.StoreError, RequestValidationError, HTTPException)


async def handle(request: Request, error: Exception) -> Response:
    """Answer any exception. What was not expected tells the caller nothing of itself."""
    problem = _as_problem(request, error)
    request.state.code = problem.code
    headers = _HEADERS.get(problem.status, {})
    if problem.status == 405:
        headers = {"Allow": _methods(request)}
    if protocol.covers(request.scope["path"]):
        # The remedies name native calls.
        cause = error if isinstance(error, Refusal) else problem
        return protocol.error_reply(problem.status, problem.code, str(cause), headers)
    details = {
        "title": title(problem.status),
        "status": problem.status,
        "code": problem.code,
        "detail": str(problem),
        "request_id": request.state.request_id,
    }
    body = ProblemDetails.model_validate(details | problem.facts).model_dump_json()
    return Response(body, problem.status, headers, MEDIA_TYPE)


def title(status: int) -> str:
    return HTTPStatus(status).phrase


def of_refusal(request: Request, refusal: Refusal) -> Problem:
    """A use case's refusal, with the call that puts it right."""
    collection = quote(str(refusal.facts.get("collection", "")), safe="")
    # Where no collection is named, none of another framing would help.
    remedy = "" if request.scope["path"] == "/compare" else _REMEDIES.get(refusal.code, "")
    remedy = remedy.format(collection=collection, server=request.base_url)
    detail = f"{refusal} {remedy}".rstrip()
    return Problem(_STATUSES[type(refusal)], refusal.code, detail, **refusal.facts)


def _as_problem(request: Request, error: Exception) -> Problem:
    match error:
        case Problem():
            return error
        case Refusal():
            return of_refusal(request, error)
        case store.StoreError():
            status, code, remedy = _STORE_FAULTS[type(error)]
            return Problem(status, code, f"{error} {remedy}".rstrip())
        case RequestValidationError() if error.errors()[0]["loc"] == ("body", "person"):
            # FastAPI takes an empty field for a missing one.
            return Problem(422, "invalid_name", "The name is empty, or is not in UTF-8.")
        case RequestValidationError():
            return Problem(422, "invalid_value", " ".join(map(_in_words, error.errors()[:5])))
        case HTTPException(status_code=404):
            return Problem(404, "no_such_call", "There is no such call. /docs lists them all.")
        case HTTPException(status_code=405):
            detail = f"This path takes {_methods(request)}, and not {request.method}. See /docs."
            return Problem(405, "method_not_allowed", detail)
        case HTTPException():
            return Problem(error.status_code, "bad_request", f"{error.detail}. See /docs.")
    detail = "The server failed. Its log has the cause, under this reply's request_id."
    return Problem(500, "internal_error", detail)


def _methods(request: Request) -> str:
    """All that the path takes. The router knows only those of the first route that matched."""
    template = getattr(request.scope.get("route"), "path_format", None)
    paths = request.app.openapi()["paths"] | request.app.state.unlisted_methods
    return ", ".join(sorted(paths.get(template, ["get"]))).upper()


def _in_words(error: Mapping[str, Any]) -> str:
    place, *names = error["loc"]
    if not names:
        return "Send a JSON object as the body, with Content-Type: application/json."
    where = "Option" if place == "query" else "Key"
    return f"{where} '{names[-1]}': {error['msg']}."
