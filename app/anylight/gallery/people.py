"""Listing, showing, adding, changing and erasing people."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import Connection

from anylight.gallery import advice
from anylight.gallery.advice import Advice, AdviceCode
from anylight.gallery.context import Context
from anylight.gallery.errors import Conflict
from anylight.gallery.learning import stored_features
from anylight.gallery.lookup import collection_named, no_images, person_named
from anylight.gallery.metadata import check as check_metadata
from anylight.gallery.names import canonical, folded, new_name, new_person_id
from anylight.gallery.snapshots import key_of
from anylight.gallery.submissions import Identity
from anylight.imaging import views
from anylight.imaging.picture import Box
from anylight.recognition import lighting
from anylight.recognition.features import Features
from anylight.recognition.person import PersonModel
from anylight.store import collections, images, metadata, people
from anylight.store.collections import Collection
from anylight.store.images import Image
from anylight.store.metadata import Metadata
from anylight.store.people import Person

_NO_PHOTOS = Advice(AdviceCode.FEW_IMAGES, "They have no photo, so cannot be recognised. Add some.")


@dataclass(frozen=True)
class Entry:
    person: Person
    images: list[Image]
    metadata: Metadata


@dataclass(frozen=True)
class Profile(Entry):
    lights: int
    advice: list[Advice]
    boxes: dict[str, Box]
    """Of the face that was taken, by the image's id."""

    @classmethod
    def of(cls, entry: Entry, model: PersonModel, features: list[Features]) -> Profile:
        own = entry.images
        boxes = {image.id: one.face.box for image, one in zip(own, features, strict=True)}
        advised = advice.on_model(model, features, own)
        return cls(entry.person, own, entry.metadata, model.light.lights, advised, boxes)


def names(context: Context, collection: str) -> list[str]:
    return [person.name for person in context.snapshots.current(collection).alphabetical]


def page(
    context: Context, collection: str, search: str, offset: int, limit: int
) -> tuple[list[Entry], int]:
    """Some of the people whose names contain `search`, alphabetically, and how many there are."""
    snapshot = context.snapshots.current(collection)
    everyone = snapshot.alphabetical
    if wanted := folded(search).strip():
        everyone = [person for person in everyone if wanted in folded(person.name)]
    shown = everyone[offset : offset + limit]
    with context.database.reading() as connection:
        kept = metadata.of(connection, *shown)
        entries = {person.id: Entry(person, [], kept[person.id]) for person in shown}
        for image in images.of(connection, *shown):
            entries[image.person_id].images.append(image)
    # Somebody whose images have gone since the snapshot was erased a moment ago.
    present = [
        one for one in entries.values() if one.images or key_of(one.person) not in snapshot.people
    ]
    return present, len(everyone)


def show(context: Context, collection: str, name: str) -> Profile:
    with context.database.reading() as connection:
        person = person_named(connection, context.collection(connection, collection), name)
        return read_profile(connection, person)


def basis(context: Context, collection_name: str, name: str) -> bytes:
    """A PNG of the person's basis images and eigenspace."""
    with context.database.reading() as connection:
        collection = context.collection(connection, collection_name)
        person = person_named(connection, collection, name)
        if (arrays := people.model(connection, person)) is None:
            raise no_images(collection, person)
        model, faces = PersonModel.from_bytes(arrays), stored_features(connection, person)
    return views.png(views.side_by_side(lighting.views(model.light, model.aligned_images(faces))))


def add(context: Context, collection_name: str, name: str, data: Metadata) -> Profile:
    """Add somebody with no images."""
    name = new_name(name, context.settings.max_name_length)
    check_metadata(data)
    with context.database.writing() as connection:
        collection = context.collection(connection, collection_name, lock=True)
        if people.named(connection, collection, name):
            raise _name_taken(name)
        person = create(connection, collections.advance(connection, collection), name, None)
        metadata.save(connection, person, data)
        return read_profile(connection, person)


def create(
    connection: Connection, collection: Collection, name: str, identity: Identity | None
) -> Person:
    """In a collection that is locked and just advanced."""
    if identity is None or people.id_is_taken(connection, identity.id):
        identity = Identity(new_person_id(), datetime.now(UTC))
    person = Person(identity.id, collection.revision, canonical(name), identity.created_at)
    people.add(connection, collection, person)
    return person


def change(
    context: Context, collection_name: str, name: str, wanted: str | None, data: Metadata | None
) -> Profile:
    """Give a person the name `wanted`, the metadata `data`, or both."""
    if wanted is not None:
        wanted = new_name(wanted, context.settings.max_name_length)
    check_metadata(data or {})
    # Metadata that is replaced is erased, as it may be what the person asked to have removed.
    transaction = context.database.writing if data is None else context.database.erasing
    with transaction() as connection:
        collection = context.collection(connection, collection_name, lock=True)
        person = person_named(connection, collection, name)
        if wanted is not None:
            if people.named(connection, collection, wanted) not in (None, person):
                raise _name_taken(wanted)
            people.rename(connection, collections.advance(connection, collection), person, wanted)
            person = replace(person, name=wanted)
        if data is not None:
            metadata.save(connection, person, data)
        return read_profile(connection, person)


def erase(context: Context, collection_name: str, name: str) -> Person:
    with context.database.erasing() as connection:
        collection = collection_named(connection, collection_name, lock=True)
        person = person_named(connection, collection, name)
        people.remove(connection, collections.advance_images(connection, collection), person)
    context.snapshots.let_go(collection.name)
    return person


def erase_everyone(context: Context, collection_name: str) -> int:
    """The collection stays, with its framing. It gives how many were erased."""
    with context.database.erasing() as connection:
        collection = collection_named(connection, collection_name, lock=True)
        count, _ = collections.size(connection, collection)
        collections.clear(connection, collection)
    context.snapshots.let_go(collection.name)
    return count


def read_entry(connection: Connection, person: Person) -> Entry:
    return Entry(person, images.of(connection, person), metadata.of(connection, person)[person.id])


def read_profile(connection: Connection, person: Person) -> Profile:
    entry = read_entry(connection, person)
    if (arrays := people.model(connection, person)) is None:
        return Profile(person, [], entry.metadata, 0, [_NO_PHOTOS], {})
    return Profile.of(entry, PersonModel.from_bytes(arrays), stored_features(connection, person))


def _name_taken(name: str) -> Conflict:
    return Conflict("name_taken", f"Somebody is already called '{name}'. Choose another.")
