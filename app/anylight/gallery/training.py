"""Training a collection's SVM, the one model that spans people."""

import time
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection

from anylight.arrays import Floats
from anylight.gallery.collections import Summary, SvmState, show, summarise
from anylight.gallery.context import Context
from anylight.gallery.errors import Conflict, Refusal, Unavailable
from anylight.gallery.learning import stored_features
from anylight.gallery.lookup import collection_named
from anylight.gallery.snapshots import Snapshot
from anylight.recognition.svm import MAX_IMAGES, MAX_PEOPLE, train_svm
from anylight.store import svms
from anylight.store.collections import Collection
from anylight.store.errors import StoreError
from anylight.store.svms import Progress

_ATTEMPTS = 5
_REPORT_SECONDS = 0.5


@dataclass(frozen=True)
class Report:
    collection: Summary
    trained: bool
    """False if the models were current already."""
    seconds: float


class _ImagesChanged(Exception):
    pass


def train(context: Context, name: str) -> Report:
    """Return once the SVM is current, starting again if the images change under it."""
    started = time.perf_counter()
    for _ in range(_ATTEMPTS):
        snapshot = context.snapshots.current(name)
        summary = show(context, name)
        if summary.svm is SvmState.TOO_LARGE:
            raise too_large(summary.name)
        if summary.svm is SvmState.CURRENT:
            return Report(summary, False, time.perf_counter() - started)
        with suppress(_ImagesChanged):
            summary = _Training(context, snapshot).run()
            return Report(summary, True, time.perf_counter() - started)
    raise Conflict(
        "changed_meanwhile",
        "Images kept being enrolled or deleted during training. Train again once that has ended.",
    )


def too_large(name: str) -> Conflict:
    return Conflict(
        "too_large_for_svm",
        f"svm takes up to {MAX_PEOPLE:,} people and {MAX_IMAGES:,} images, and '{name}' has more. "
        "Use another method: the others need no training and are always current.",
    )


class _Training:
    """One attempt. It holds no lock while it works, and stores nothing if the images change."""

    def __init__(self, context: Context, snapshot: Snapshot) -> None:
        self._context = context
        self._snapshot = snapshot
        self._next_report = 0.0

    def run(self) -> Summary:
        try:
            if not self._snapshot.people:
                raise _ImagesChanged
            svm = train_svm(
                self._images(), lambda done, total: self._report("fitting", done, total)
            )
            arrays = svm.to_bytes()
            with self._context.database.writing() as connection:
                collection = self._unchanged(connection, lock=True)
                if collection.svm_revision is None:
                    collection = svms.save(connection, collection, arrays)
                return summarise(connection, collection)
        finally:
            self._report_end()

    def _images(self) -> dict[str, Floats]:
        aligned: dict[str, Floats] = {}
        for key, person in self._snapshot.people.items():
            self._report("reading", len(aligned), len(self._snapshot.people))
            with self._context.database.reading() as connection:
                self._unchanged(connection)
                faces = stored_features(connection, person)
            aligned[key] = self._snapshot.gallery[key].aligned_images(faces)
        return aligned

    def _report(self, stage: str, done: int, total: int) -> None:
        if self._context.stopping.is_set():
            raise Unavailable("stopping", "The server is stopping. Train again once it is back.")
        if time.monotonic() >= self._next_report:
            with self._context.database.writing() as connection:
                collection = self._unchanged(connection, lock=True)
                svms.report(connection, collection, Progress(stage, done, total))
            self._next_report = time.monotonic() + _REPORT_SECONDS

    def _report_end(self) -> None:
        # A report that cannot be withdrawn lapses by itself.
        with suppress(Refusal, StoreError), self._context.database.writing() as connection:
            collection = collection_named(connection, self._snapshot.collection.name, lock=True)
            svms.report(connection, collection, None)

    def _unchanged(self, connection: Connection, *, lock: bool = False) -> Collection:
        then = self._snapshot.collection
        now = collection_named(connection, then.name, lock=lock)
        if (now.id, now.images_revision) != (then.id, then.images_revision):
            raise _ImagesChanged
        return now
