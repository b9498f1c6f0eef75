"""The route class of every router. Endpoints under it are plain FastAPI.

It reads the body within the limits, and refuses what an endpoint does not declare, which FastAPI
would ignore.
"""

import json
from collections.abc import Callable, Coroutine
from functools import cached_property
from io import BytesIO
from typing import Any
from urllib.parse import parse_qsl

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import FormData, UploadFile

from anylight.api.bodies import BoundedRequest
from anylight.api.forms import read_form
from anylight.api.problems import Problem
from anylight.api.signatures import Signature


class Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        answer = super().get_route_handler()

        async def handle(original: Request) -> Response:
            service, takes_files = original.state.service, bool(self.signature.files)
            request = BoundedRequest(
                original, service.context.settings, service.budget, takes_files
            )
            try:
                await self.read(request)
                return await answer(request)
            finally:
                await request.close()

        return handle

    @cached_property
    def signature(self) -> Signature:
        return Signature.of(self.dependant)

    async def read(self, request: BoundedRequest) -> None:
        signature, kind = self.signature, request.media_type
        options = request.query_params.multi_items()
        if signature.files == {"file"} and is_image(kind):
            await self._read_image(request)
            return
        signature.check("option", options, signature.options)
        if kind == "multipart/form-data":
            request.fields = await read_form(request, signature)
            signature.check("field", request.fields.multi_items(), signature.fields)
        elif not signature.fields:
            self._check_keys(await request.body())
        elif kind:
            detail = "Send a multipart form, or one image with a Content-Type such as image/jpeg."
            raise Problem(415, "not_a_form", f"{detail} {signature.missing('file')}")
        self.check_required(request.fields)

    def check_required(self, fields: FormData) -> None:
        for name in sorted(self.signature.required):
            if name not in fields:
                raise self.signature.missing(name)

    async def _read_image(self, request: BoundedRequest) -> None:
        """The body is the file, and the form's other fields are in the query."""
        signature, query = self.signature, request.query_params
        texts = [name for name in signature.fields if name not in signature.files]
        signature.check("option", query.multi_items(), [*signature.options, *texts])
        for name in set(signature.required).intersection(texts).difference(query):
            raise Problem(422, "missing_field", f"'{name}' is missing. Send it as ?{name}=NAME")
        written = request.scope["query_string"].decode(errors="surrogateescape")
        exact = dict(parse_qsl(written, keep_blank_values=True, errors="surrogateescape"))
        given = [(name, exact[name]) for name in texts if name in exact]
        request.fields = FormData([*given, ("file", await whole_body(request))])

    def _check_keys(self, content: bytes) -> None:
        if not content:
            return
        try:
            given = json.loads(content)
        except ValueError, RecursionError:
            if self.signature.keys:
                keys = " or ".join(map(json.dumps, self.signature.keys))
                detail = f"The body is not JSON. Send an object with {keys}."
                raise Problem(400, "malformed_json", detail) from None
            given = dict(parse_qsl(content.decode(errors="replace"), keep_blank_values=True))
        if isinstance(given, dict):
            self.signature.check("field", given.items(), self.signature.keys)


def is_image(media_type: str) -> bool:
    return media_type.startswith("image/") or media_type == "application/octet-stream"


async def whole_body(request: Request) -> UploadFile:
    content = BytesIO()
    async for chunk in request.stream():
        content.write(chunk)
    return as_file(content.getvalue())


def as_file(data: bytes, filename: str = "image") -> UploadFile:
    return UploadFile(BytesIO(data), filename=filename)
