"""Many clients at once, each sending its next request as soon as it has an answer."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import chain, cycle

from anylight.cli.terminal import warn
from scripts.benchmark.calls import Request
from scripts.benchmark.servers import Client, Server, WrongStatus
from scripts.benchmark.timing import seconds


@dataclass
class Tally:
    """It adds up over as many bursts as it is given."""

    times: list[float] = field(default_factory=list)
    """Of the requests that were answered as they should be."""
    errors: int = 0
    elapsed: float = 0.0

    @property
    def rate(self) -> float:
        return len(self.times) / self.elapsed

    def burst(self, servers: Sequence[Server], queues: Sequence[Sequence[Request]]) -> None:
        """Send each queue from a client of its own. The clients are spread over the servers."""
        started = time.perf_counter()
        with ThreadPoolExecutor(len(queues)) as pool:
            errors = list(chain.from_iterable(pool.map(self._drain, cycle(servers), queues)))
        self.elapsed += time.perf_counter() - started
        self.errors += len(errors)
        if errors:
            warn(f"{len(errors):,} requests failed. The first: {errors[0]!r}")

    def _drain(self, server: Server, queue: Sequence[Request]) -> list[Exception]:
        errors: list[Exception] = []
        with closing(Client(server.port)) as client:
            for request in queue:
                try:
                    self.times.append(seconds(client.send, request))
                except (WrongStatus, HTTPException, OSError) as error:
                    errors.append(error)
                    client.close()
        return errors
