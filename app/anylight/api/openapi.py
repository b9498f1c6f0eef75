"""The parts of the OpenAPI document that FastAPI does not work out by itself."""

from typing import Any

from fastapi import FastAPI

from anylight.api import keys, problems
from anylight.api.access import KEY_HEADER
from anylight.api.replies import ProblemDetails

DESCRIPTION = """
Face recognition for harsh light, deep shadow and half-covered faces.

Enrol a few photos of each person with `/enroll`, then ask `/recognize`. With no photos at hand,
`POST /demo` enrols some rendered people in the collection `demo`.

Images go in the multipart field `file`, or one image is the whole body. Options go in the query. An
unknown option or field is refused by name. Every error is an RFC 9457 problem with a stable `code`.
"""

_ONE_IMAGE = {
    "type": "string",
    "format": "binary",
    "description": "The file itself. The form's `person`, if it has one, then goes in the query.",
}
RAW_IMAGE = {"requestBody": {"content": {"image/*": {"schema": _ONE_IMAGE}}}}
"""The `openapi_extra` of a route that takes one `file`."""

_ERRORS = {
    400: ("The body is malformed.", "malformed_form", "The form was cut short."),
    401: ("The key is missing or wrong.", "key_required", f"Send the key as {KEY_HEADER}."),
    403: (
        "A foreign host or origin, or more than the door key may do.",
        "door_key",
        "The door key may only recognise, track and verify. Use the full key for this.",
    ),
    404: (
        "There is no such collection, person or image.",
        "collection_not_found",
        "There is no collection 'staff'. GET /collections lists those that exist.",
    ),
    408: ("The upload stalled.", "upload_stalled", "Nothing of the request arrived for 30 s."),
    409: (
        "The collection's state does not allow it.",
        "svm_not_trained",
        "The SVM of 'staff' has not been trained on its present images.",
    ),
    413: ("The input is past a limit.", "too_many_files", "A request may hold 100 files."),
    415: ("The body is no form and no image.", "not_a_form", "Send a multipart form."),
    422: (
        "An option, a field or a file cannot be used.",
        "unknown_option",
        "This call has no option 'metod'. Send it as ?method=svm",
    ),
    503: (
        "Too much work is waiting, or the database is away. See Retry-After.",
        "overloaded",
        "The server has too much work waiting. Try again shortly.",
    ),
    507: ("The disk is full. Nothing was changed.", "storage_full", "Free some space."),
}


def errors(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`: these errors, and those that any call can meet."""
    schema = {"$ref": f"#/components/schemas/{ProblemDetails.__name__}"}
    responses: dict[int | str, dict[str, Any]] = {}
    for status in sorted({400, 408, 413, 422, 503, *statuses}):
        meaning, code, detail = _ERRORS[status]
        example = {"status": status, "code": code, "detail": detail}
        example |= {"title": problems.title(status), "request_id": "3f9c2b7e1a6d4c58"}
        content = {problems.MEDIA_TYPE: {"schema": schema, "example": example}}
        responses[status] = {"description": meaning, "content": content}
    return responses


def picture(description: str, *media_types: str) -> dict[int | str, dict[str, Any]]:
    schema = {"type": "string", "format": "binary"}
    content = {kind: {"schema": schema} for kind in media_types}
    return {200: {"description": description, "content": content}}


def complete(app: FastAPI) -> None:
    """Add the key, for the Authorize button, and the shape of errors."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        problem = ProblemDetails.model_json_schema(ref_template="#/components/schemas/{model}")
        del problem["$defs"]
        document["components"]["schemas"][ProblemDetails.__name__] = problem
        description = f"{keys.COMMAND} prints it."
        scheme = {"type": "apiKey", "in": "header", "name": KEY_HEADER, "description": description}
        document["components"]["securitySchemes"] = {"key": scheme}
        document["security"] = [{"key": []}]
        return document

    app.openapi = openapi  # type: ignore[method-assign]
