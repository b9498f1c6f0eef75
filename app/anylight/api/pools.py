"""Bounded threads that keep work off the event loop, and refuse what they cannot reach soon."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from anylight.api.callers import current_caller
from anylight.api.problems import Problem


class Pool:
    """Work whose caller hangs up while it waits is dropped. Work that has begun is finished.

    Used from the event loop alone, so its count needs no lock.
    """

    def __init__(self, name: str, threads: int, queue: int) -> None:
        self._executor = ThreadPoolExecutor(threads, name)
        self._free = threads + queue

    async def __call__[**P, T](self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        if not self._free:
            raise overloaded()
        self._free -= 1
        # The executor keeps a cancelled job in its queue, which must not keep the upload too.
        job = [partial(work, *args, **kwargs)]
        future = self._executor.submit(lambda: job.pop()())
        watcher = asyncio.create_task(current_caller.get().on_hang_up(future.cancel))
        try:
            return await asyncio.wrap_future(future)
        except asyncio.CancelledError:
            if not (future.cancelled() and watcher.done()):
                raise
            job.clear()
            raise Problem(400, "disconnected", "The caller left before its turn came.") from None
        finally:
            watcher.cancel()
            self._free += 1

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


def overloaded() -> Problem:
    return Problem(503, "overloaded", "The server has too much work waiting. Try again shortly.")
