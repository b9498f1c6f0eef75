"""Listing, showing and erasing enrolled images."""

from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import Connection

from anylight.gallery.context import Context
from anylight.gallery.errors import NotFound
from anylight.gallery.learning import relearn
from anylight.gallery.lookup import collection_named, find_person
from anylight.gallery.names import IMAGE_ID, canonical
from anylight.imaging.decoding import without_metadata
from anylight.store import collections, images, people
from anylight.store.collections import Collection
from anylight.store.people import Person


def page(
    context: Context, collection_name: str, name: str | None, offset: int, limit: int
) -> tuple[dict[str, str], int]:
    """Some of one person's images, or of everyone's: their owners' names by id, and the total."""
    with context.database.reading() as connection:
        collection = collection_named(connection, collection_name)
        if name is None:
            _, total = collections.size(connection, collection)
            # An offset far past the end would overflow PostgreSQL's integers.
            return images.names_by_id(connection, collection, min(offset, total), limit), total
        if (person := find_person(connection, collection, name)) is None:
            return {}, 0
        own = images.of(connection, person)
        return {image.id: person.name for image in own[offset : offset + limit]}, len(own)


def show(
    context: Context, collection: str | None, image_id: str, max_side: int | None
) -> tuple[bytes, str]:
    """The image upright and with no metadata, and its media type."""
    with context.database.reading() as connection:
        _owner(connection, collection, image_id)
        original = images.original(connection, image_id)
    return without_metadata(original, max_side)


def erase(context: Context, collection_name: str | None, image_id: str) -> None:
    """Erase an image and relearn its person, or erase them too if it was their last."""
    with context.database.erasing() as connection:
        collection_name, _ = _owner(connection, collection_name, image_id)
        collection = context.collection(connection, collection_name, lock=True)
        person = owner_of(connection, collection, image_id)
        images.remove(connection, image_id)
        collection = collections.advance_images(connection, collection)
        if images.of(connection, person):
            relearn(connection, collection, person)
        else:
            people.remove(connection, collection, person)
    context.snapshots.let_go(collection.name)


def erase_some(context: Context, collection_name: str, image_ids: Sequence[str]) -> dict[str, str]:
    """Erase those that exist, and give their owners' names by id. The people stay."""
    with context.database.erasing() as connection:
        collection = context.collection(connection, collection_name, lock=True)
        owners = {}
        for image_id in image_ids:
            with suppress(NotFound):
                owners[image_id] = owner_of(connection, collection, image_id)
        _remove(connection, collection, owners)
    context.snapshots.let_go(collection.name)
    return {image_id: person.name for image_id, person in owners.items()}


def erase_all(context: Context, collection_name: str, name: str | None) -> int:
    """Erase one person's images, or everyone's, and count them. The people stay."""
    with context.database.erasing() as connection:
        collection = context.collection(connection, collection_name, lock=True)
        if name is None:
            chosen = people.every(connection, collection)
        else:
            chosen = [person] if (person := find_person(connection, collection, name)) else []
        owners = {image.id: one for one in chosen for image in images.of(connection, one)}
        _remove(connection, collection, owners)
    context.snapshots.let_go(collection.name)
    return len(owners)


def owner_of(connection: Connection, collection: Collection, image_id: str) -> Person:
    _, person_id = _owner(connection, collection.name, image_id)
    if (person := people.with_id(connection, collection, person_id)) is None:
        raise not_found()
    return person


def not_found() -> NotFound:
    return NotFound("image_not_found", "There is no such image.")


def _remove(connection: Connection, collection: Collection, owners: dict[str, Person]) -> None:
    for image_id in owners:
        images.remove(connection, image_id)
    for person in dict.fromkeys(owners.values()):
        collection = collections.advance_images(connection, collection)
        if images.of(connection, person):
            relearn(connection, collection, person)
        else:
            people.save_model(connection, collection, person, None)


def _owner(connection: Connection, collection: str | None, image_id: str) -> tuple[str, str]:
    owner = images.owner(connection, image_id) if IMAGE_ID.fullmatch(image_id) else None
    if owner is None or (collection is not None and canonical(collection) != owner[0]):
        raise not_found()
    return owner
