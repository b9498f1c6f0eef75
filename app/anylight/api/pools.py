"""Bounded threads that keep work off the event loop, and refuse what they cannot reach soon."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from anylight.api.problems import Problem

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Pool:
    """Used from the event loop alone, so its count needs no lock."""

    def __init__(self, name: str, threads: int, queue: int) -> None:
        self._executor = ThreadPoolExecutor(threads, name)
        self._free = threads + queue

    async def __call__(
        self,
        work: Callable[_Arguments, _Result],
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Result:
        if not self._free:
            raise overloaded()
        self._free -= 1
        try:
            return await asyncio.wrap_future(self._executor.submit(work, *args, **kwargs))
        finally:
            self._free += 1

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


def overloaded() -> Problem:
    return Problem(503, "overloaded", "The server has too much work waiting. Try again shortly.")
