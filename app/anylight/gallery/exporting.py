"""Writing collections to an archive, while servers go on using them."""

from collections.abc import Callable, Sequence
from typing import IO
from zipfile import ZipFile

from anylight.detection.face import Face, Framing
from anylight.gallery.archive import (
    ArchivedCollection,
    ArchivedImage,
    ArchivedPerson,
    Manifest,
    Writer,
)
from anylight.gallery.errors import Conflict
from anylight.gallery.lookup import collection_named
from anylight.store import collections, images, metadata, people
from anylight.store.database import Database
from anylight.store.people import Person


def export(
    database: Database, names: Sequence[str], file: IO[bytes], progress: Callable[[int, int], None]
) -> Manifest:
    """Export the collections named, or else all. It holds whatever stayed enrolled throughout.

    No transaction spans it, because an erasure has to wait for every reader.
    """
    with database.reading() as connection:
        chosen = [collection_named(connection, name) for name in names]
        members = {
            collection: sorted(people.every(connection, collection), key=lambda one: one.serial)
            for collection in chosen or collections.every(connection)
        }
    done, total = 0, sum(map(len, members.values()))
    if not total:
        cause = f"Nobody is enrolled there. The database is {database.location}."
        raise Conflict("nobody_enrolled", cause)

    manifest = Manifest(format=1, collections=[])
    with ZipFile(file, "w") as archive:
        writer = Writer(archive)
        for collection, everyone in members.items():
            folder, archived = writer.place("", collection.name), []
            for person in everyone:
                archived.append(_person(database, writer, folder, person))
                progress(done := done + 1, total)
            manifest.collections.append(
                ArchivedCollection(
                    name=collection.name,
                    framing=Framing(collection.framing),
                    svm_trained=collection.svm_revision is not None,
                    people=[person for person in archived if person],
                )
            )
        writer.finish(manifest)
    return manifest


def _person(
    database: Database, writer: Writer, parent: str, person: Person
) -> ArchivedPerson | None:
    """None if they have been erased meanwhile."""
    with database.reading() as connection:
        own = images.of(connection, person)
        boxes = [vars(Face.from_bytes(face).box) for face in images.faces(connection, person)]
    folder, archived = writer.place(parent, person.name), []
    for image, box in zip(own, boxes, strict=True):
        with database.reading() as connection:
            if not images.owner(connection, image.id):
                continue
            original = images.original(connection, image.id)
        path = writer.place(folder, image.filename)
        writer.add(path, original)
        archived.append(ArchivedImage.model_validate(vars(image) | {"path": path, "box": box}))
    with database.reading() as connection:
        if not people.id_is_taken(connection, person.id):
            return None
        kept = metadata.of(connection, person)[person.id]
    return ArchivedPerson.model_validate(vars(person) | {"metadata": kept, "images": archived})
