"""The steps that every call takes before its endpoint: options, then the body."""

import json
from collections.abc import Callable, Coroutine
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl

from fastapi.routing import APIRoute
from python_multipart.multipart import parse_options_header
from starlette.requests import Request
from starlette.responses import Response

from anylight.api import manual
from anylight.api.access import Role
from anylight.api.bodies import Body
from anylight.api.contracts import Contract, repeated
from anylight.api.forms import Part, read_parts
from anylight.api.problems import Problem
from anylight.api.service import Service
from anylight.gallery.names import printable_filename
from anylight.gallery.uploads import Upload

_MOST_PARTS_BESIDE_FILES = 16


class Call(Request):
    """A request that has been admitted and read."""

    service: Service
    role: Role
    uploads: list[Upload]
    person: str
    content = b""

    async def body(self) -> bytes:
        return self.content


class Route(APIRoute):
    """Holds each call to what its own OpenAPI entry says, so that the two cannot differ."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        answer = super().get_route_handler()

        async def handle(request: Request) -> Response:
            call = Call(request.scope, request.receive)
            call.service = service = call.state.service
            call.role = call.state.role
            self._contract.check_options(call.query_params.multi_items())
            body = Body(call, service.context.settings, service.budget)
            with body.held():
                await self._read(call, body)
                return await answer(call)

        return handle

    @cached_property
    def _terms(self) -> manual.Terms:
        return manual.Terms.of(self.openapi_extra)

    @cached_property
    def _contract(self) -> Contract:
        options = tuple(option.alias for option in self.dependant.query_params)
        return Contract(options, self._terms.fields, self._terms.keys)

    async def _read(self, call: Call, body: Body) -> None:
        kind, parameters = parse_options_header(call.headers.get("content-type"))
        if kind.lower() == b"multipart/form-data":
            settings = call.service.context.settings
            advice = "Send fewer or smaller files, or raise ANYLIGHT_MAX_BODY_BYTES."
            parts = await read_parts(
                body.chunks(settings.max_body_bytes, advice),
                parameters.get(b"boundary", b""),
                lambda parts: self._check_latest(parts, settings.max_files),
            )
            self._take_form(call, parts)
        elif self._contract.fields:
            missing = self._contract.missing("file")
            raise (
                Problem(415, "not_a_form", f"Send a multipart form. {missing}") if kind else missing
            )
        else:
            call.content = await body.small()
            self._check_keys(call.content)

    def _check_latest(self, parts: list[Part], max_files: int) -> None:
        latest = parts[-1]
        if latest.name == "file" and "file" in self._contract.fields:
            files = sum(part.name == "file" for part in parts)
            if files > 1 and not self._terms.many_files:
                raise repeated("field", "file")
            if files > max_files:
                detail = f"A request may hold {max_files} files. Send them in several."
                raise Problem(413, "too_many_files", detail)
        elif latest.filename is not None and latest.name not in self._contract.fields:
            raise self._contract.unknown("field", latest.name, "")
        elif sum(part.name != "file" for part in parts) > _MOST_PARTS_BESIDE_FILES:
            self._check_names(parts)

    def _check_names(self, parts: list[Part]) -> None:
        for part in parts:
            if part.name not in self._contract.fields:
                value = part.content.getvalue()[:100].decode(errors="replace")
                raise self._contract.unknown("field", part.name, value)
        if sum(part.name == "person" for part in parts) > 1:
            raise repeated("field", "person")

    def _take_form(self, call: Call, parts: list[Part]) -> None:
        self._check_names(parts)
        for name in self._contract.fields:
            if all(part.name != name for part in parts):
                raise self._contract.missing(name)
        call.uploads = [_upload(part) for part in parts if part.name == "file"]
        call.person = next((_text(part) for part in parts if part.name == "person"), "")

    def _check_keys(self, content: bytes) -> None:
        if not content:
            return
        try:
            given = json.loads(content)
        except (ValueError, RecursionError):
            if self._contract.keys:
                detail = f"The body is not JSON. Send one like {self._terms.example}"
                raise Problem(400, "malformed_json", detail) from None
            given = dict(parse_qsl(content.decode(errors="replace"), keep_blank_values=True))
        for key, value in given.items() if isinstance(given, dict) else ():
            if key not in self._contract.keys:
                shown = value if isinstance(value, str) else ""
                raise self._contract.unknown(
                    "field", printable_filename(key), printable_filename(shown)
                )


def _upload(part: Part) -> Upload:
    data = part.content.getvalue()
    if part.filename is None and len(data) < 1024 and data.decode(errors="replace").isprintable():
        detail = "'file' holds text instead of a file. With curl, add an @: -F file=@photo.jpg"
        raise Problem(422, "not_a_file", detail)
    return Upload(printable_filename(part.filename or ""), data)


def _text(part: Part) -> str:
    try:
        return part.content.getvalue().decode()
    except UnicodeDecodeError:
        raise Problem(422, "invalid_name", "The name is not in UTF-8. Send it so.") from None
