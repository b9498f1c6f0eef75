"""Deriving faces and models again from the original files, when the recipe has changed."""

import logging
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection

from anylight.detection.face import Framing
from anylight.detection.finding import dominant_face, find_faces
from anylight.gallery.learning import relearn
from anylight.imaging.decoding import UnreadableImage, decode
from anylight.recognition.person import RECIPE
from anylight.store import collections, images, people
from anylight.store.collections import Collection
from anylight.store.database import Database
from anylight.store.errors import StoreUnavailable

_log = logging.getLogger(__name__)


def rebuild_outdated(database: Database) -> None:
    """One person a transaction, so that it resumes after a crash and replicas can share it."""
    with database.reading() as connection:
        stored = collections.every(connection)
        if any(collection.recipe > RECIPE for collection in stored):
            raise StoreUnavailable(
                f"The models in {database.location} were made by a newer release of Anylight, and "
                "have been left as they are. Upgrade Anylight to open it."
            )
        outdated = [
            collection.name
            for collection in stored
            if collection.recipe != RECIPE or people.one_outdated(connection, collection)
        ]
    for name in outdated:
        _log.warning("Rebuilding a collection's models from its images; its SVM needs training")
        while _rebuild_one(database, name):
            pass


def _rebuild_one(database: Database, name: str) -> bool:
    with database.writing() as connection:
        collection = collections.find(connection, name, lock=True)
        if collection is None:
            return False
        if collection.recipe != RECIPE:
            collection = collections.advance_images(connection, replace(collection, recipe=RECIPE))
        person = people.one_outdated(connection, collection)
        if person is None:
            return False
        for image in images.of(connection, person):
            _find_face_again(connection, collection, image.id)
        relearn(connection, collections.advance_images(connection, collection), person)
        return True


def _find_face_again(connection: Connection, collection: Collection, image_id: str) -> None:
    """An image in which this release finds no face keeps the one that an earlier release found."""
    with suppress(UnreadableImage):
        picture = decode(images.original(connection, image_id))
        found = find_faces(picture, Framing(collection.framing), enrolling=True)
        if face := dominant_face([one.face for one in found]):
            images.replace_face(connection, image_id, face.to_bytes())
