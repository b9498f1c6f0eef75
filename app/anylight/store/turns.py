"""One write or checkpoint at a time on a SQLite file, among all threads and processes.

SQLite lets a checkpoint run beside another connection's commit, and before 3.51.3 that race can
corrupt the file (its "WAL-reset bug"). Any commit may start a checkpoint after SQLite's own lock is
let go, so this lock is held around the whole of both.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from anylight.store.errors import BUSY, StoreBusy, StoreUnavailable

_POLL_SECONDS = 0.002


class Turns:
    def __init__(self, database: Path) -> None:
        # The file's lock is polled, so threads would take it slowly and out of turn.
        self._threads = threading.Lock()
        self._processes = FileLock(f"{database}-lock", mode=0o600)

    @contextmanager
    def take(self, seconds: float) -> Iterator[None]:
        deadline = time.monotonic() + seconds
        if not self._threads.acquire(timeout=seconds):
            raise StoreBusy(BUSY)
        with ExitStack() as held:
            held.callback(self._threads.release)
            try:
                left = max(deadline - time.monotonic(), 0)
                held.enter_context(self._processes.acquire(left, _POLL_SECONDS))
            except Timeout:
                raise StoreBusy(BUSY) from None
            except OSError as error:
                cause = f"The database's lock file cannot be used: {error.strerror}."
                raise StoreUnavailable(cause) from error
            yield
