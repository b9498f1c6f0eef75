"""Listing, showing, renaming and erasing people."""

import unicodedata
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from anylight.gallery import advice
from anylight.gallery.advice import Advice
from anylight.gallery.context import Context
from anylight.gallery.errors import Conflict
from anylight.gallery.learning import stored_features
from anylight.gallery.lookup import collection_named, person_named
from anylight.gallery.names import new_name
from anylight.imaging import views
from anylight.imaging.picture import Box
from anylight.recognition import lighting
from anylight.recognition.features import Features
from anylight.recognition.person import PersonModel
from anylight.store import collections, images, people
from anylight.store.images import Image
from anylight.store.people import Person


@dataclass(frozen=True)
class Profile:
    person: Person
    images: list[Image]
    lights: int
    advice: list[Advice]
    boxes: dict[str, Box]
    """Of the face that was taken, by the image's id."""

    @classmethod
    def of(
        cls, person: Person, own: list[Image], model: PersonModel, features: list[Features]
    ) -> "Profile":
        boxes = {image.id: one.face.box for image, one in zip(own, features, strict=True)}
        return cls(person, own, model.light.lights, advice.on_model(model, features, own), boxes)


def page(
    context: Context, collection: str, search: str, offset: int, limit: int
) -> tuple[dict[Person, list[Image]], int]:
    """Some of the people whose names contain `search`, alphabetically, and how many there are."""
    everyone = context.snapshots.current(collection).alphabetical
    if wanted := unicodedata.normalize("NFC", search).strip().casefold():
        everyone = [person for person in everyone if wanted in person.name.casefold()]
    shown = everyone[offset : offset + limit]
    own: dict[str, list[Image]] = {person.id: [] for person in shown}
    with context.database.reading() as connection:
        for image in images.of(connection, *shown):
            own[image.person_id].append(image)
    # Somebody with no images was erased a moment ago.
    return {person: own[person.id] for person in shown if own[person.id]}, len(everyone)


def show(context: Context, collection: str, name: str) -> Profile:
    with context.database.reading() as connection:
        person = person_named(connection, context.collection(connection, collection), name)
        return read_profile(connection, person)


def basis(context: Context, collection: str, name: str) -> bytes:
    """A PNG of the person's basis images and eigenspace."""
    with context.database.reading() as connection:
        person = person_named(connection, context.collection(connection, collection), name)
        model = PersonModel.from_bytes(people.model(connection, person))
    return views.png(views.side_by_side(lighting.views(model.light)))


def rename(context: Context, collection_name: str, name: str, wanted: str) -> Profile:
    wanted = new_name(wanted, context.settings.max_name_length)
    with context.database.writing() as connection:
        collection = context.collection(connection, collection_name, lock=True)
        person = person_named(connection, collection, name)
        if people.named(connection, collection, wanted) not in (None, person):
            raise Conflict("name_taken", f"Somebody is already called '{wanted}'. Choose another.")
        people.rename(connection, collections.advance(connection, collection), person, wanted)
        return read_profile(connection, replace(person, name=wanted))


def erase(context: Context, collection_name: str, name: str) -> None:
    with context.database.erasing() as connection:
        collection = collection_named(connection, collection_name, lock=True)
        person = person_named(connection, collection, name)
        people.remove(connection, collections.advance_images(connection, collection), person)
    context.snapshots.let_go(collection.name)


def read_profile(connection: Connection, person: Person) -> Profile:
    model = PersonModel.from_bytes(people.model(connection, person))
    return Profile.of(
        person, images.of(connection, person), model, stored_features(connection, person)
    )
