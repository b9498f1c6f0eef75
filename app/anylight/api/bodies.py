"""Receiving a request's body within limits of size, of time and of memory shared by all."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import dataclass

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.types import Message

from anylight.api.pools import overloaded
from anylight.api.problems import Problem
from anylight.settings import Settings

_BYTES_WITH_NO_FILE = 64 * 2**10


@dataclass
class Budget:
    """The bytes of uploads that a process may still hold."""

    free: int


class BoundedRequest(Request):
    """What it receives counts against the budget until it is closed."""

    def __init__(
        self, request: Request, settings: Settings, budget: Budget, takes_files: bool
    ) -> None:
        super().__init__(request.scope, request.receive)
        self.settings = settings
        self.fields = FormData()
        self._budget = budget
        self._takes_files = takes_files
        self._held = 0
        self._more = True

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    async def form(self, **_: object) -> FormData:  # type: ignore[override]
        """FastAPI asks here for the fields, which the route has read by then."""
        return self.fields

    async def stream(self) -> AsyncGenerator[bytes]:
        self._check_size(int(self.headers.get("content-length", 0)))
        while self._more:
            message = await self._next_message()
            chunk, self._more = message.get("body", b""), message.get("more_body", False)
            self._check_size(self._held + len(chunk))
            if len(chunk) > self._budget.free:
                raise overloaded()
            self._held += len(chunk)
            self._budget.free -= len(chunk)
            yield chunk

    async def close(self) -> None:
        self._budget.free += self._held

    def _check_size(self, size: int) -> None:
        limit = self.settings.max_body_bytes
        advice = "Send fewer or smaller files, or raise ANYLIGHT_MAX_BODY_BYTES."
        if not (self._takes_files or self.media_type == "multipart/form-data"):
            limit, advice = min(limit, _BYTES_WITH_NO_FILE), "This call takes no file."
        if size > limit:
            detail = f"The request is larger than the limit of {limit:,} bytes. {advice}"
            raise Problem(413, "body_too_large", detail)

    async def _next_message(self) -> Message:
        seconds = self.settings.upload_timeout
        try:
            async with asyncio.timeout(seconds):
                message = await self.receive()
        except TimeoutError:
            detail = f"Nothing of the request arrived for {seconds:g} s. Send it again."
            raise Problem(408, "upload_stalled", detail) from None
        if message["type"] != "http.request":
            raise Problem(400, "disconnected", "The caller left before the request was complete.")
        return message
