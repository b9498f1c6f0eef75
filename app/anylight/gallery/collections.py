"""Listing, creating, changing and erasing collections."""

from dataclasses import dataclass, replace
from enum import StrEnum

from sqlalchemy import Connection

from anylight.detection.face import Framing
from anylight.gallery.context import Context
from anylight.gallery.errors import Conflict
from anylight.gallery.lookup import collection_named
from anylight.gallery.names import DEFAULT_COLLECTION, new_collection_name
from anylight.recognition import svm
from anylight.store import collections, svms
from anylight.store.collections import Collection
from anylight.store.svms import Progress


class SvmState(StrEnum):
    CURRENT = "current"
    NEEDS_TRAINING = "needs_training"
    TRAINING = "training"
    TOO_LARGE = "too_large"


@dataclass(frozen=True)
class Summary:
    name: str
    framing: Framing
    people: int
    images: int
    svm: SvmState
    progress: Progress | None


def every(context: Context) -> list[Summary]:
    with context.database.reading() as connection:
        summaries = [summarise(connection, row) for row in collections.every(connection)]
    return sorted(summaries, key=lambda summary: (summary.name != DEFAULT_COLLECTION, summary.name))


def show(context: Context, name: str) -> Summary:
    with context.database.reading() as connection:
        return summarise(connection, collection_named(connection, name))


def put(context: Context, name: str, framing: Framing | None) -> tuple[Summary, bool]:
    """Create a collection or change an empty one. Also says whether it was created."""
    name = new_collection_name(name, context.settings.max_name_length)
    with context.database.writing() as connection:
        recipe = context.collection(connection, DEFAULT_COLLECTION).recipe
        created = collections.add(connection, name, framing or Framing.FACE, recipe)
        collection = collection_named(connection, name, lock=True)
        if framing and framing != collection.framing:
            if any(collections.size(connection, collection)):
                raise not_empty(collection.name, collection.framing)
            collection = collections.advance(connection, replace(collection, framing=framing))
        return summarise(connection, collection), created


def erase(context: Context, name: str) -> None:
    """Erase a collection with everyone in it. The default one is left as new."""
    with context.database.erasing() as connection:
        collection = collection_named(connection, name, lock=True)
        if collection.name == DEFAULT_COLLECTION:
            collections.clear(connection, replace(collection, framing=Framing.FACE))
        else:
            collections.remove(connection, collection)
    context.snapshots.let_go(collection.name)


def not_empty(name: str, framing: str) -> Conflict:
    return Conflict(
        "collection_not_empty",
        f"'{name}' holds people enrolled with {framing} framing, so its framing cannot change. "
        "Use another collection, or delete this one first.",
    )


def summarise(connection: Connection, collection: Collection) -> Summary:
    people_count, image_count = collections.size(connection, collection)
    progress = None
    if collection.svm_revision is not None or not image_count:
        state = SvmState.CURRENT
    elif people_count > svm.MAX_PEOPLE or image_count > svm.MAX_IMAGES:
        state = SvmState.TOO_LARGE
    else:
        progress = svms.progress(connection, collection)
        state = SvmState.TRAINING if progress else SvmState.NEEDS_TRAINING
    framing = Framing(collection.framing)
    return Summary(collection.name, framing, people_count, image_count, state, progress)
