"""Renaming a person to a name that may be taken, which makes the two one person."""

from dataclasses import replace

from sqlalchemy import Connection

from anylight.gallery.context import Context
from anylight.gallery.errors import TooLarge
from anylight.gallery.learning import relearn
from anylight.gallery.lookup import person_named
from anylight.gallery.names import new_name
from anylight.store import collections, images, metadata, people
from anylight.store.collections import Collection
from anylight.store.people import Person


def rename_or_merge(context: Context, collection_name: str, name: str, wanted: str) -> None:
    """Whoever has the name keeps their id, and their metadata if they have any."""
    wanted = new_name(wanted, context.settings.max_name_length)
    with context.database.erasing() as connection:
        collection = context.collection(connection, collection_name, lock=True)
        person = person_named(connection, collection, name)
        heir = people.named(connection, collection, wanted)
        if heir is None or heir == person:
            people.rename(connection, collections.advance(connection, collection), person, wanted)
        else:
            _merge(connection, collection, person, heir, context.settings.max_images_per_person)
    context.snapshots.let_go(collection.name)


def _merge(
    connection: Connection, collection: Collection, person: Person, heir: Person, limit: int
) -> None:
    held = images.of(connection, heir)
    hashes = {image.sha256 for image in held}
    moving = [image for image in images.of(connection, person) if image.sha256 not in hashes]
    if moving and (total := len(held) + len(moving)) > limit:
        cause = f"Together they have {total} images, and a person may have {limit}."
        raise TooLarge("too_many_images", f"{cause} Delete some first.")
    for position, image in enumerate(moving, held[-1].position + 1 if held else 1):
        images.move(connection, replace(image, person_id=heir.id, position=position))
    kept = metadata.of(connection, person, heir)
    metadata.save(connection, heir, kept[heir.id] or kept[person.id])
    collection = collections.advance_images(connection, collection)
    people.remove(connection, collection, person)
    if moving:
        relearn(connection, collection, heir)
