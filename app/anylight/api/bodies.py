"""Receiving a request's body within limits of size, of time and of memory shared by all."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from starlette.requests import Request

from anylight.api.pools import overloaded
from anylight.api.problems import Problem
from anylight.settings import Settings

_SMALL_BYTES = 64 * 2**10


@dataclass
class Budget:
    """The bytes of uploads that a process may still hold."""

    free: int


class Body:
    def __init__(self, request: Request, settings: Settings, budget: Budget) -> None:
        self._request = request
        self._settings = settings
        self._budget = budget
        self._held = 0

    @contextmanager
    def held(self) -> Iterator[None]:
        """What is received counts against the budget until this ends."""
        try:
            yield
        finally:
            self._budget.free += self._held

    async def chunks(self, limit: int, advice: str) -> AsyncIterator[bytes]:
        def check(size: int) -> None:
            if size > limit:
                detail = f"The request is larger than the limit of {limit:,} bytes. {advice}"
                raise Problem(413, "body_too_large", detail)

        check(int(self._request.headers.get("content-length", 0)))
        more = True
        while more:
            chunk, more = await self._receive()
            check(self._held + len(chunk))
            if len(chunk) > self._budget.free:
                raise overloaded()
            self._held += len(chunk)
            self._budget.free -= len(chunk)
            yield chunk

    async def small(self) -> bytes:
        """A body that holds no file."""
        limit = min(_SMALL_BYTES, self._settings.max_body_bytes)
        return b"".join([chunk async for chunk in self.chunks(limit, "This call takes no file.")])

    async def _receive(self) -> tuple[bytes, bool]:
        seconds = self._settings.upload_timeout
        try:
            async with asyncio.timeout(seconds):
                message = await self._request.receive()
        except TimeoutError:
            detail = f"Nothing of the request arrived for {seconds:g} s. Send it again."
            raise Problem(408, "upload_stalled", detail) from None
        if message["type"] != "http.request":
            raise Problem(400, "disconnected", "The caller left before the request was complete.")
        return message.get("body", b""), message.get("more_body", False)
