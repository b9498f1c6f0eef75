"""Showing and erasing enrolled images."""

from sqlalchemy import Connection

from anylight.gallery.context import Context
from anylight.gallery.errors import NotFound
from anylight.gallery.learning import relearn
from anylight.gallery.names import IMAGE_ID, canonical
from anylight.imaging.decoding import without_metadata
from anylight.store import collections, images, people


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
        collection_name, person_id = _owner(connection, collection_name, image_id)
        collection = context.collection(connection, collection_name, lock=True)
        person = people.with_id(connection, collection, person_id)
        if person is None or not images.remove(connection, image_id):
            raise _not_found()
        collection = collections.advance_images(connection, collection)
        if images.of(connection, person):
            relearn(connection, collection, person)
        else:
            people.remove(connection, collection, person)
    context.snapshots.let_go(collection.name)


def _owner(connection: Connection, collection: str | None, image_id: str) -> tuple[str, str]:
    owner = images.owner(connection, image_id) if IMAGE_ID.fullmatch(image_id) else None
    if owner is None or (collection is not None and canonical(collection) != owner[0]):
        raise _not_found()
    return owner


def _not_found() -> NotFound:
    return NotFound("image_not_found", "There is no such image.")
