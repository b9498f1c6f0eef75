"""Finding what a caller names, or refusing."""

from sqlalchemy import Connection

from anylight.gallery.errors import Conflict, NotFound, Unavailable
from anylight.gallery.names import PERSON_ID, canonical
from anylight.store import collections, people
from anylight.store.collections import Collection
from anylight.store.people import Person


def collection_named(connection: Connection, name: str, *, lock: bool = False) -> Collection:
    name = canonical(name)
    collection = collections.find(connection, name, lock=lock)
    if collection is None:
        raise NotFound("collection_not_found", f"There is no collection '{name}'.", collection=name)
    return collection


def collection_made_by(
    recipe: int, connection: Connection, name: str, *, lock: bool = False
) -> Collection:
    collection = collection_named(connection, name, lock=lock)
    if collection.recipe != recipe:
        raise Unavailable(
            "other_release",
            "Another server has rebuilt the models. Give every replica the same release, and the "
            "same use of the networks.",
        )
    return collection


def find_person(connection: Connection, collection: Collection, name_or_id: str) -> Person | None:
    text = canonical(name_or_id)
    find = people.with_id if PERSON_ID.fullmatch(text) else people.named
    return find(connection, collection, text)


def person_named(connection: Connection, collection: Collection, name_or_id: str) -> Person:
    person = find_person(connection, collection, name_or_id)
    if person is None:
        raise no_such_person(collection, name_or_id)
    return person


def no_images(collection: Collection, person: Person) -> Conflict:
    cause = f"'{person.name}' has no photos, so nothing has been learnt of them."
    return Conflict("no_images", cause, collection=collection.name)


def no_such_person(collection: Collection, name_or_id: str) -> NotFound:
    cause = f"There is nobody called '{canonical(name_or_id)}' in '{collection.name}'."
    return NotFound("person_not_found", cause, collection=collection.name)
