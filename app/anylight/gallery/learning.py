"""Keeping a person's stored model true to their stored images."""

from sqlalchemy import Connection

from anylight.detection.face import Framing
from anylight.recognition.features import Features
from anylight.recognition.person import PersonModel, learn_person
from anylight.store import images, people
from anylight.store.collections import Collection
from anylight.store.people import Person


def stored_features(connection: Connection, person: Person) -> list[Features]:
    return [Features.from_bytes(face) for face in images.faces(connection, person)]


def relearn(
    connection: Connection, collection: Collection, person: Person
) -> tuple[PersonModel, list[Features]]:
    """Call it in the transaction that changed the images, so that no crash can part the two."""
    faces = stored_features(connection, person)
    model = learn_person(faces, Framing(collection.framing))
    people.save_model(connection, collection, person, model.to_bytes())
    return model, faces
