"""The full-size models that cleaning has needed lately. They are never stored."""

import threading
from collections.abc import Callable, Mapping
from typing import NamedTuple

from anylight.inspection.appearance import Appearance
from anylight.recognition.person import PersonModel

MAX_BYTES = 256 * 2**20
"""Of each process. The largest model fits."""


class _Entry(NamedTuple):
    person: PersonModel
    """Any change to their images replaces this in the snapshot."""
    appearance: Appearance
    size: int


class Appearances:
    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._max_bytes = max_bytes
        self._entries: dict[tuple[str, str], _Entry] = {}
        """By collection and gallery key, the least recently used first."""
        self._lock = threading.Lock()
        # One at a time, which bounds the memory and spares requests from building the same.
        self._building = threading.Lock()

    @property
    def nbytes(self) -> int:
        return sum(entry.size for entry in list(self._entries.values()))

    def held(self, collection: str, key: str, person: PersonModel) -> Appearance | None:
        with self._lock:
            entry = self._entries.get((collection, key))
            if entry is None or entry.person is not person:
                return None
            self._entries[collection, key] = self._entries.pop((collection, key))
            return entry.appearance

    def built(
        self, collection: str, key: str, person: PersonModel, build: Callable[[], Appearance]
    ) -> Appearance:
        with self._building:
            if appearance := self.held(collection, key, person):
                return appearance
            appearance = build()
            with self._lock:
                self._entries.pop((collection, key), None)
                self._entries[collection, key] = _Entry(person, appearance, appearance.nbytes)
                while self.nbytes > self._max_bytes:
                    del self._entries[next(iter(self._entries))]
            return appearance

    def keep_only(self, collection: str, gallery: Mapping[str, PersonModel]) -> None:
        """Drop those of a collection's people who were erased, or whose images changed."""
        with self._lock:
            self._entries = {
                (name, key): entry
                for (name, key), entry in self._entries.items()
                if name != collection or gallery.get(key) is entry.person
            }
