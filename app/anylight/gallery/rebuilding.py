"""Deriving faces and models again from the original files, when the recipe has changed."""

import logging
from collections.abc import Callable
from dataclasses import replace

from sqlalchemy import Connection

from anylight.detection.alignment import chip_of_stored
from anylight.detection.detections import Detection
from anylight.detection.face import Face, Framing
from anylight.detection.refinding import refind
from anylight.gallery.learning import relearn
from anylight.imaging.decoding import UnreadableImage, decode
from anylight.imaging.limits import PIXEL_CEILING
from anylight.networks.loading import Networks
from anylight.recognition.features import extract
from anylight.recognition.recipes import is_newer, recipe_for
from anylight.store import collections, images, people
from anylight.store.collections import Collection
from anylight.store.database import Database
from anylight.store.errors import StoreUnavailable
from anylight.store.people import Person

Progress = Callable[[int, int], None]
"""Told how many people are done, and of how many."""

_log = logging.getLogger(__name__)


def stored_recipes(database: Database) -> set[int]:
    with database.reading() as connection:
        recipes = {collection.recipe for collection in collections.every(connection)}
    if any(map(is_newer, recipes)):
        raise StoreUnavailable(
            f"The models in {database.location} were made by a newer release of Anylight, and "
            "have been left as they are. Upgrade Anylight to open it."
        )
    return recipes


def rebuild_outdated(database: Database, networks: Networks | None, progress: Progress) -> None:
    """One person a transaction, so that it resumes after a crash and replicas can share it."""
    recipe = recipe_for(networks is not None)
    with database.reading() as connection:
        outdated = {
            collection.name: collections.size(connection, collection)[0]
            for collection in collections.every(connection)
            if collection.recipe != recipe or people.one_outdated(connection, collection)
        }
    done, total = 0, sum(outdated.values())
    if total:
        progress(done, total)
    for name in outdated:
        if not _adopt(database, name, recipe):
            continue
        while _rebuild_one(database, name, networks):
            progress(done := done + 1, total)
    if done < total:  # The rest were done before a crash, or by a replica.
        progress(total, total)


def _adopt(database: Database, name: str, recipe: int) -> bool:
    with database.writing() as connection:
        collection = collections.find(connection, name, lock=True)
        if collection and collection.recipe != recipe:
            if collection.svm_revision is not None:
                _log.warning("A collection's models are being rebuilt, so its SVM needs training")
            collections.advance_images(connection, replace(collection, recipe=recipe))
        return collection is not None


def _rebuild_one(database: Database, name: str, networks: Networks | None) -> bool:
    with database.writing() as connection:
        collection = collections.find(connection, name, lock=True)
        if collection is None:
            return False
        if collection.recipe != recipe_for(networks is not None):
            raise StoreUnavailable(
                "Another server is rebuilding the models in another way. Give every replica the "
                "same release, and the same use of the networks."
            )
        person = people.one_outdated(connection, collection)
        if person is None:
            return False
        _extract_again(connection, collection, person, networks)
        relearn(connection, collections.advance_images(connection, collection), person)
        return True


def _extract_again(
    connection: Connection, collection: Collection, person: Person, networks: Networks | None
) -> None:
    framing = Framing(collection.framing)
    faces = map(Face.from_bytes, images.faces(connection, person))
    for image, before in zip(images.of(connection, person), faces, strict=True):
        try:
            picture = decode(
                images.original(connection, image.id), PIXEL_CEILING, colour=bool(networks)
            )
            detection = refind(picture, framing, networks, before)
        except UnreadableImage:
            detection = Detection(
                before, chip_of_stored(before) if framing is Framing.FACE else None
            )
        images.replace_face(connection, image.id, extract(detection, networks).to_bytes())
