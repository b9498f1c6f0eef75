"""Rows of collections, and their revisions."""

import secrets
from dataclasses import dataclass, replace

from sqlalchemy import Connection, delete, func, insert, select, update
from sqlalchemy.dialects import postgresql

from anylight.store.tables import collections, images, people, removals, svms, trainings


@dataclass(frozen=True)
class Collection:
    id: str
    name: str
    framing: str
    recipe: int
    revision: int
    images_revision: int
    """The revision at which an image last came or went."""
    svm_revision: int | None
    """The revision at which the SVM was stored. There is none once the images have changed."""


def find(connection: Connection, name: str, *, lock: bool = False) -> Collection | None:
    """With `lock`, other writers to the collection wait until this transaction ends."""
    query = select(collections).where(collections.c.name == name)
    row = connection.execute(query.with_for_update() if lock else query).first()
    return Collection(*row) if row else None


def every(connection: Connection) -> list[Collection]:
    return [Collection(*row) for row in connection.execute(select(collections))]


def add(connection: Connection, name: str, framing: str, recipe: int) -> bool:
    """Add a collection unless its name is taken, and say whether it was added."""
    if connection.dialect.name == "sqlite":
        # Unlike ON CONFLICT and RETURNING, this is in every version.
        statement = insert(collections).prefix_with("OR IGNORE")
    else:
        statement = postgresql.insert(collections).on_conflict_do_nothing()
    row = Collection(secrets.token_hex(12), name, framing, recipe, 0, 0, None)
    counted = statement.execution_options(preserve_rowcount=True)
    return connection.execute(counted, vars(row)).rowcount > 0


def remove(connection: Connection, collection: Collection) -> None:
    connection.execute(delete(collections).where(collections.c.id == collection.id))


def clear(connection: Connection, changed: Collection) -> None:
    """Empty a locked collection and give it a new id, so that no snapshot continues into it.

    The row itself stays, for the writers that are waiting on its lock.
    """
    for table in (people, removals, svms, trainings):
        connection.execute(delete(table).where(table.c.collection_id == changed.id))
    renewed = {"id": secrets.token_hex(12), "framing": changed.framing, "svm_revision": None}
    connection.execute(update(collections).where(collections.c.id == changed.id).values(renewed))


def advance(connection: Connection, changed: Collection) -> Collection:
    """Save a locked collection at its next revision, which makes every snapshot of it stale."""
    row = replace(changed, revision=changed.revision + 1)
    values = {column: value for column, value in vars(row).items() if column not in ("id", "name")}
    connection.execute(update(collections).where(collections.c.id == row.id).values(values))
    return row


def advance_images(connection: Connection, changed: Collection) -> Collection:
    """Advance for a change of images. The SVM was made of the old ones, so it goes too."""
    if changed.svm_revision is not None:
        connection.execute(delete(svms).where(svms.c.collection_id == changed.id))
    revision = changed.revision + 1
    return advance(connection, replace(changed, images_revision=revision, svm_revision=None))


def size(connection: Connection, collection: Collection) -> tuple[int, int]:
    """How many people and images it holds."""
    count = select(func.count()).where(people.c.collection_id == collection.id)
    return (
        connection.execute(count.select_from(people)).scalar_one(),
        connection.execute(count.select_from(images.join(people))).scalar_one(),
    )
