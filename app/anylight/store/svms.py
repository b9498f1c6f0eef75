"""Rows of a collection's SVM, and of the progress of its training."""

import io
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, delete, insert, select

from anylight.store import collections
from anylight.store.collections import Collection
from anylight.store.tables import svms, trainings

_PART_BYTES = 8 * 2**20
"""Drivers copy a value several times over, and neither database takes one of a gigabyte."""
_SILENCE = timedelta(seconds=20)
"""A training that has not reported for this long is taken to have been killed."""


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int
    total: int


def save(connection: Connection, collection: Collection, arrays: bytes) -> Collection:
    """Store the SVM of a locked collection that has none."""
    for part, start in enumerate(range(0, len(arrays), _PART_BYTES)):
        place = {"collection_id": collection.id, "part": part}
        connection.execute(insert(svms), place | {"arrays": arrays[start : start + _PART_BYTES]})
    return collections.advance(
        connection, replace(collection, svm_revision=collection.revision + 1)
    )


def load(connection: Connection, collection: Collection) -> bytes:
    query = select(svms.c.arrays).where(svms.c.collection_id == collection.id)
    whole = io.BytesIO()
    while part := connection.scalar(query.where(svms.c.part == -(-whole.tell() // _PART_BYTES))):
        whole.write(part)
    return whole.getvalue()


def report(connection: Connection, collection: Collection, progress: Progress | None) -> None:
    """Tell every process how far the training of a locked collection is, or that it has ended."""
    connection.execute(delete(trainings).where(trainings.c.collection_id == collection.id))
    if progress:
        stamp = {"collection_id": collection.id, "reported_at": datetime.now(UTC)}
        connection.execute(insert(trainings), vars(progress) | stamp)


def progress(connection: Connection, collection: Collection) -> Progress | None:
    query = select(trainings.c.stage, trainings.c.done, trainings.c.total).where(
        trainings.c.collection_id == collection.id,
        trainings.c.reported_at > datetime.now(UTC) - _SILENCE,
    )
    row = connection.execute(query).first()
    return Progress(*row) if row else None
