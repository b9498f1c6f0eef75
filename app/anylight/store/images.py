"""Rows of enrolled images: the file as it was uploaded, and the face cut out of it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select, update

from anylight.store.collections import Collection
from anylight.store.people import Person
from anylight.store.tables import collections, images, people


@dataclass(frozen=True)
class Image:
    id: str
    person_id: str
    position: int
    sha256: str
    filename: str
    created_at: datetime


_IMAGE = select(*(images.c[field.name] for field in fields(Image)))


def of(connection: Connection, *owners: Person) -> list[Image]:
    """These people's images, in the order of enrolment."""
    query = _IMAGE.where(images.c.person_id.in_([person.id for person in owners]))
    return [Image(*row) for row in connection.execute(query.order_by(images.c.position))]


def faces(connection: Connection, person: Person) -> Sequence[bytes]:
    """The face in each of a person's images, in the same order."""
    query = select(images.c.face).where(images.c.person_id == person.id)
    return connection.scalars(query.order_by(images.c.position)).all()


def face(connection: Connection, image_id: str) -> bytes:
    query = select(images.c.face).where(images.c.id == image_id)
    return bytes(connection.execute(query).scalar_one())


def names_by_id(
    connection: Connection, collection: Collection, offset: int, limit: int
) -> dict[str, str]:
    """A page of a collection's images, oldest first, each with the name of its person."""
    query = select(images.c.id, people.c.name).join(people)
    query = query.where(people.c.collection_id == collection.id)
    query = query.order_by(images.c.created_at, images.c.id).offset(offset).limit(limit)
    return {row.id: row.name for row in connection.execute(query)}


def owner(connection: Connection, image_id: str) -> tuple[str, str] | None:
    """The name of the collection, and the id of the person, that an image belongs to."""
    query = select(collections.c.name, people.c.id).select_from(
        images.join(people).join(collections)
    )
    row = connection.execute(query.where(images.c.id == image_id)).first()
    return (row.name, row.id) if row else None


def original(connection: Connection, image_id: str) -> bytes:
    query = select(images.c.original).where(images.c.id == image_id)
    return bytes(connection.execute(query).scalar_one())


def add(connection: Connection, image: Image, face: bytes, file: bytes) -> None:
    connection.execute(insert(images), vars(image) | {"face": face, "original": file})


def replace_face(connection: Connection, image_id: str, face: bytes) -> None:
    connection.execute(update(images).where(images.c.id == image_id).values(face=face))


def move(connection: Connection, moved: Image) -> None:
    place = {"person_id": moved.person_id, "position": moved.position}
    connection.execute(update(images).where(images.c.id == moved.id).values(place))


def remove(connection: Connection, image_id: str) -> None:
    connection.execute(delete(images).where(images.c.id == image_id))
