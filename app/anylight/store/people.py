"""Rows of people and their models. A write takes the collection, locked and just advanced."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, fields
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from anylight.store.collections import Collection
from anylight.store.tables import models, people, removals

_BATCH = 200


@dataclass(frozen=True)
class Person:
    id: str
    serial: int
    name: str
    created_at: datetime


_PERSON = select(*(people.c[field.name] for field in fields(Person)))


def with_id(connection: Connection, collection: Collection, person_id: str) -> Person | None:
    return next(iter(_where(connection, collection, people.c.id == person_id)), None)


def named(connection: Connection, collection: Collection, name: str) -> Person | None:
    alike = _where(connection, collection, people.c.name_bucket == _bucket(name))
    return next((person for person in alike if person.name == name), None)


def every(connection: Connection, collection: Collection) -> list[Person]:
    return _where(connection, collection)


def id_is_taken(connection: Connection, person_id: str) -> bool:
    return connection.scalar(select(people.c.id).where(people.c.id == person_id)) is not None


def add(connection: Connection, collection: Collection, person: Person) -> None:
    place = {"collection_id": collection.id, "revision": collection.revision}
    connection.execute(insert(people), vars(person) | place | {"name_bucket": _bucket(person.name)})


def rename(connection: Connection, collection: Collection, person: Person, name: str) -> None:
    values = {"name": name, "name_bucket": _bucket(name), "revision": collection.revision}
    connection.execute(update(people).where(people.c.id == person.id).values(values))


def remove(connection: Connection, collection: Collection, person: Person) -> None:
    connection.execute(delete(people).where(people.c.id == person.id))
    note = {"collection_id": collection.id, "revision": collection.revision}
    connection.execute(insert(removals), note | {"serial": person.serial})


def save_model(
    connection: Connection, collection: Collection, person: Person, arrays: bytes | None
) -> None:
    """Somebody with no images has no model."""
    connection.execute(delete(models).where(models.c.person_id == person.id))
    if arrays is not None:
        model = {"person_id": person.id, "recipe": collection.recipe, "arrays": arrays}
        connection.execute(insert(models), model)
    revised = update(people).where(people.c.id == person.id).values(revision=collection.revision)
    connection.execute(revised)


def model(connection: Connection, person: Person) -> bytes | None:
    query = select(models.c.arrays).where(models.c.person_id == person.id)
    arrays: bytes | None = connection.scalar(query)
    return arrays


def one_outdated(connection: Connection, collection: Collection) -> Person | None:
    """Somebody whose model was made by another recipe than the collection's."""
    recipe = models.c.recipe
    # Two ranges, because an index cannot answer "differs".
    others = select(models.c.person_id).where(
        (recipe < collection.recipe) | (recipe > collection.recipe)
    )
    query = _PERSON.where(people.c.id.in_(others), people.c.collection_id == collection.id)
    row = connection.execute(query.limit(1)).first()
    return Person(*row) if row else None


def changed_since(
    connection: Connection, collection: Collection, revision: int
) -> Iterator[tuple[Person, bytes | None]]:
    """People added or changed after a revision, with their models, read a few at a time."""
    query = (
        _PERSON.add_columns(people.c.revision, models.c.arrays)
        .outerjoin(models)
        .where(people.c.collection_id == collection.id)
        .order_by(people.c.revision)
        .limit(_BATCH)
    )
    while True:
        rows = connection.execute(query.where(people.c.revision > revision)).all()
        yield from ((Person(*row[:-2]), row.arrays) for row in rows)
        if len(rows) < _BATCH:
            return
        revision = rows[-1].revision


def removed_since(connection: Connection, collection: Collection, revision: int) -> list[int]:
    """The serials of the people erased after a revision."""
    after = (removals.c.collection_id == collection.id) & (removals.c.revision > revision)
    return list(connection.scalars(select(removals.c.serial).where(after)))


def _where(
    connection: Connection, collection: Collection, *conditions: ColumnElement[bool]
) -> list[Person]:
    query = _PERSON.where(people.c.collection_id == collection.id, *conditions)
    return [Person(*row) for row in connection.execute(query)]


def _bucket(name: str) -> int:
    return zlib.crc32(name.encode()) & 0xFFFF
