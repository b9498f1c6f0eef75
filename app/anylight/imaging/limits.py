"""What decoding may cost: pixels for one image, and memory for all the threads of a process."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from anylight.imaging.errors import TooManyPixels

MAX_PIXELS = 120_000_000
PIXEL_CEILING = 256_000_000
"""No limit can be set higher than this."""
MAX_DECODING_BYTES = 2**30

_LONGEST_SIDE = 65_535


def check_size(width: int, height: int, max_pixels: int) -> None:
    size = f"The image is {width:,} × {height:,} pixels"
    if width * height > max_pixels:
        raise TooManyPixels(f"{size}, and the limit is {max_pixels:,} in all.")
    if max(width, height) > _LONGEST_SIDE:
        raise TooManyPixels(f"{size}, and the limit is {_LONGEST_SIDE:,} on a side.")


class MemoryBudget:
    """Claims are met in turn, but one that leaves room for the first in line may pass it.

    So a camera's frame does not wait for a vast photo, and frames cannot hold one back for ever.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._changed = threading.Condition()
        self._line: dict[object, int] = {}
        self._held = 0
        self._held_out_of_turn = 0

    @contextmanager
    def claim(self, size: int) -> Iterator[None]:
        """Wait until there is room. What could never have room is refused at once."""
        if size > self.limit:
            raise TooManyPixels(
                f"Decoding the image would take {size:,} bytes of memory, and the limit "
                f"(ANYLIGHT_MAX_DECODING_BYTES) is {self.limit:,}."
            )
        with self._changed:
            self._line[ticket := object()] = size
            try:
                self._changed.wait_for(lambda: self._has_room(ticket))
                out_of_turn = 0 if ticket is next(iter(self._line)) else size
            finally:
                del self._line[ticket]
                self._changed.notify_all()
            self._held += size
            self._held_out_of_turn += out_of_turn
        try:
            yield
        finally:
            with self._changed:
                self._held -= size
                self._held_out_of_turn -= out_of_turn
                self._changed.notify_all()

    def _has_room(self, ticket: object) -> bool:
        first, size = next(iter(self._line)), self._line[ticket]
        may_pass = self._held_out_of_turn + size + self._line[first] <= self.limit
        return self._held + size <= self.limit and (ticket is first or may_pass)


decoding_memory = MemoryBudget(MAX_DECODING_BYTES)
"""Memory belongs to the process, so there is one."""
