"""Reading a request as leniently as CompreFace does, within Anylight's limits."""

from base64 import b64decode
from typing import Any
from urllib.parse import parse_qsl, urlencode

from pydantic import TypeAdapter
from starlette.datastructures import FormData, UploadFile

from anylight.api.bodies import BoundedRequest
from anylight.api.forms import read_form
from anylight.api.problems import Problem
from anylight.api.routing import Route, as_file, is_image, whole_body

_UNSET = ("", "undefined", "null", "None")
"""What clients write for an option that their user left out."""
_MOST_JSON_VALUES = 100
_JSON_OBJECT = TypeAdapter(dict[str, Any])


class LenientRoute(Route):
    """Unknown options are ignored, and a form's text fields count as options."""

    async def read(self, request: BoundedRequest) -> None:
        signature = self.signature
        query = request.scope["query_string"].decode(errors="surrogateescape")
        options = parse_qsl(query, keep_blank_values=True, errors="surrogateescape")
        if request.method == "DELETE":
            # A misspelt `subject`, if ignored, would erase everyone's photos.
            signature.check("option", options, signature.options)
            if await request.body() not in (b"", b"{}", b"null"):
                raise Problem(400, "unknown_option", "This call takes no body. Use the query.")
        if signature.files:
            request.fields = await self._fields(request)
            self.check_required(request.fields)
            options += [(n, v) for n, v in request.fields.multi_items() if isinstance(v, str)]
        given = [(n, v) for n, v in options if n == "subject" or v not in _UNSET]
        try:
            request.scope["query_string"] = urlencode(given).encode()
        except UnicodeEncodeError:
            raise Problem(422, "invalid_value", "An option is not in UTF-8. Send it so.") from None

    async def _fields(self, request: BoundedRequest) -> FormData:
        kind, names = request.media_type, self.signature.files
        if kind == "multipart/form-data":
            return await read_form(request, self.signature)
        if kind == "application/json":
            given = _json_object((await whole_body(request)).file.read())
            return FormData([(n, _decoded(n, given.pop(n))) for n in names if n in given])
        if names == {"file"} and is_image(kind):
            return FormData(file=await whole_body(request))
        detail = f"Send {' and '.join(sorted(names))} in a multipart form, or as base64 in JSON."
        raise Problem(415, "not_a_form", detail)


def _json_object(body: bytes) -> dict[str, object]:
    fault = Problem(400, "malformed_json", 'Send a JSON object like {"file": "<base64>"}.')
    # A body of very many small values would take many times its size in memory.
    if body.count(b",") > _MOST_JSON_VALUES:
        raise fault
    try:
        return _JSON_OBJECT.validate_json(body)
    except ValueError:
        raise fault from None


def _decoded(name: str, text: object) -> UploadFile:
    """Line breaks are allowed, and so is a data URL, which is what a browser's canvas gives."""
    fault = Problem(400, "not_base64", f"'{name}' is not an image file in base64.")
    if not isinstance(text, str):
        raise fault
    content = text.partition(",")[2] if text.startswith("data:") else text
    try:
        return as_file(b64decode(content.replace("\n", "").replace("\r", ""), validate=True), name)
    except ValueError:
        raise fault from None
