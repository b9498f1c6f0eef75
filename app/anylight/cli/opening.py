"""Opening the database for a command, which may mean fetching the networks and rebuilding."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from anylight.cli.terminal import warn
lazy from anylight.gallery.context import Context, open_context
lazy from anylight.settings import Settings

_REPORT_SECONDS = 5


@contextmanager
def opened(settings: Settings, *, following: bool = False) -> Iterator[Context]:
    due = 0.0

    def report(done: int, total: int) -> None:
        """In lines, since a container's log is where an upgrade is watched."""
        nonlocal due
        if done == total or time.monotonic() >= due:
            warn(f"Rebuilding the models from the enrolled images: {done:,} of {total:,} people.")
            due = time.monotonic() + _REPORT_SECONDS

    with open_context(settings, fetching=True, following=following, progress=report) as context:
        yield context
