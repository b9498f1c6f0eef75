"""Each collection in memory, kept in step with the database."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from sqlalchemy import Connection

from anylight.detection.face import Framing
from anylight.gallery.appearances import Appearances
from anylight.gallery.errors import Conflict, NotFound, Unavailable
from anylight.gallery.lookup import collection_made_by
from anylight.gallery.names import canonical, folded
from anylight.recognition.gallery import Gallery
from anylight.recognition.person import PersonModel
from anylight.recognition.svm import Svm
from anylight.store import collections, people, svms
from anylight.store.collections import Collection
from anylight.store.database import Database
from anylight.store.people import Person


@dataclass
class _SvmSlot:
    """Filled on first use, since an SVM can be large and most callers never ask for it."""

    svm: Svm | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A collection at one revision. A request reads one snapshot from start to end."""

    collection: Collection
    gallery: Gallery
    people: dict[str, Person]
    """By gallery key."""
    keys: dict[str, str]
    """Gallery keys by name."""
    without_images: dict[str, Person]
    """By the key that they would have. They are in neither the gallery nor `people`."""
    svm_slot: _SvmSlot

    @cached_property
    def alphabetical(self) -> list[Person]:
        everyone = [*self.people.values(), *self.without_images.values()]
        return sorted(everyone, key=lambda person: (folded(person.name), person.name))

    @cached_property
    def keys_by_id(self) -> dict[str, str]:
        return {person.id: key for key, person in self.people.items()}


def key_of(person: Person) -> str:
    """A person's key in the gallery and the SVM. A rename leaves it, and so every model, alone."""
    return str(person.serial)


class Snapshots:
    def __init__(self, database: Database, recipe: int) -> None:
        self._recipe = recipe
        self._database = database
        self._latest: dict[str, Snapshot] = {}
        self._refreshing = threading.Lock()
        self.appearances = Appearances()

    def current(self, name: str) -> Snapshot:
        """A snapshot that holds every write acknowledged so far, by any process."""
        name = canonical(name)
        held = self._latest.get(name)
        if held and self._database.glance(name) == (held.collection.id, held.collection.revision):
            return held
        with self._refreshing, self._database.reading() as connection:
            try:
                collection = collection_made_by(self._recipe, connection, name)
            except NotFound:
                self._latest.pop(name, None)
                self.appearances.keep_only(name, {})
                raise
            self._latest[name] = fresh = _caught_up(connection, collection, self._latest.get(name))
            self.appearances.keep_only(name, fresh.gallery)
            return fresh

    def let_go(self, name: str) -> None:
        """Drop what was just erased from memory too, without waiting for the next request."""
        if name in self._latest:
            with suppress(NotFound, Unavailable):
                self.current(name)

    def svm(self, snapshot: Snapshot) -> Svm:
        """The SVM of exactly the snapshot's images."""
        slot, wanted = snapshot.svm_slot, snapshot.collection
        with slot.lock:
            if slot.svm is None and wanted.svm_revision is not None:
                with self._database.reading() as connection:
                    now = collections.find(connection, wanted.name)
                    if now and (now.id, now.svm_revision) == (wanted.id, wanted.svm_revision):
                        slot.svm = Svm.from_bytes(svms.load(connection, now))
        if slot.svm is None:
            cause = f"The SVM of '{wanted.name}' has not been trained on its present images."
            raise Conflict("svm_not_trained", cause, collection=wanted.name)
        return slot.svm


def _caught_up(connection: Connection, collection: Collection, old: Snapshot | None) -> Snapshot:
    """Read only the people who changed after `old`."""
    if old and old.collection == collection:
        return old
    if old and _continues(old.collection, collection):
        since, gallery = old.collection.revision, old.gallery
        members, keys, bare = old.people.copy(), old.keys.copy(), old.without_images.copy()
        gone = [str(serial) for serial in people.removed_since(connection, collection, since)]
        same_svm = old.collection.svm_revision == collection.svm_revision
        slot = old.svm_slot if same_svm else _SvmSlot()
    else:
        since, gallery = 0, Gallery(Framing(collection.framing))
        members, keys, bare, gone, slot = {}, {}, {}, [], _SvmSlot()

    for key in gone:
        bare.pop(key, None)
    changed, models = {}, {}
    for person, arrays in people.changed_since(connection, collection, since):
        key = key_of(person)
        if arrays is None:
            bare[key] = person
            gone.append(key)
        else:
            bare.pop(key, None)
            changed[key], models[key] = person, PersonModel.from_bytes(arrays)
    removed = [key for key in gone if key in members]
    # Old names go first, since one may have passed to somebody else.
    for key in [*removed, *changed]:
        if former := members.pop(key, None):
            del keys[former.name]
    members.update(changed)
    keys.update((person.name, key) for key, person in changed.items())
    if models or removed:
        gallery = gallery.updated(models, removed)
    return Snapshot(collection, gallery, members, keys, bare, slot)


def _continues(old: Collection, new: Collection) -> bool:
    return (old.id, old.framing) == (new.id, new.framing) and old.revision < new.revision
