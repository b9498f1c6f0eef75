"""How long to wait for something that has gone away, and what to say of it."""

from collections.abc import Callable

_FIRST_WAIT, _LONGEST_WAIT = 0.25, 4


class Outage:
    """Each cause is told once, however many tries it takes."""

    def __init__(self, recovery: str, tell: Callable[[str], None]) -> None:
        self._recovery = recovery
        self._tell = tell
        self._causes: set[str] = set()
        self._wait = 0.0

    def failed(self, cause: str) -> float:
        """The seconds to wait before the next try."""
        if cause not in self._causes:
            self._causes.add(cause)
            self._tell(f"{cause} Trying again.")
        self._wait = min(2 * self._wait or _FIRST_WAIT, _LONGEST_WAIT)
        return self._wait

    def over(self) -> None:
        if self._causes:
            self._tell(self._recovery)
            self._causes, self._wait = set(), 0
