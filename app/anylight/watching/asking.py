"""Calls to `/track` that outlast the server's absences."""

import time
from collections.abc import Callable, Sequence

from anylight.client import Client, Problem, Unreachable
from anylight.client.replies import Track
from anylight.watching.outages import Outage

_PASSING = (408, 429, 502, 503, 504)


class Asker:
    """A file waits with it. A live source drops its frames meanwhile."""

    def __init__(self, client: Client, tell: Callable[[str], None]) -> None:
        self._client = client
        self._tell = tell
        self._outage = Outage("The server is back.", tell)

    def __call__(self, frames: Sequence[bytes]) -> list[Track]:
        while True:
            try:
                tracks = self._client.track(*frames).tracks
            except Unreachable as error:
                cause = str(error)
            except Problem as problem:
                if problem.code == "too_many_faces":
                    self._tell("Some frames were passed over, since they show too many faces.")
                    return []
                if problem.status not in _PASSING:
                    raise
                cause = problem.detail
            else:
                self._outage.over()
                return tracks
            time.sleep(self._outage.failed(cause))
