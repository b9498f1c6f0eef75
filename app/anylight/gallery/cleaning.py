"""Asking what in a picture does not belong to an enrolled person or object."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from anylight.detection.face import Face, Framing
from anylight.detection.finding import find_faces
from anylight.gallery.context import Context
from anylight.gallery.errors import Conflict, NotFound
from anylight.gallery.learning import stored_features
from anylight.gallery.lookup import no_images, no_such_person
from anylight.gallery.recognition import chosen_face, key_named, look, without_images
from anylight.gallery.snapshots import Snapshot
from anylight.gallery.uploads import Upload, naming, picture_of, subject_of
from anylight.imaging.decoding import decode
from anylight.imaging.limits import PIXEL_CEILING
from anylight.imaging.picture import Picture
from anylight.inspection.appearance import Appearance
from anylight.inspection.cleaning import Cleaning
from anylight.inspection.defects import THRESHOLD
from anylight.recognition.cleaning import (
    clean_subject,
    learn_appearance,
    telling_images,
    turned_back,
)
from anylight.recognition.decision import RejectReason
from anylight.recognition.person import PersonModel
from anylight.recognition.pipeline import Query
from anylight.recognition.scores import register, score
from anylight.store import images, people
from anylight.store.people import Person


@dataclass(frozen=True, eq=False)
class Cleaned:
    reject_reason: RejectReason | None
    """Set if nobody was asked for and nobody was recognised."""
    closest: Person
    """Whose model was used."""
    cleaning: Cleaning


@dataclass(frozen=True, eq=False)
class _Subject:
    picture: Picture
    key: str
    face: Face | None = None
    """Registered on that person. None under whole framing."""
    reject_reason: RejectReason | None = None


def clean(
    context: Context,
    collection: str,
    upload: Upload,
    name: str | None,
    index: int,
    threshold: float = THRESHOLD,
) -> Cleaned:
    """Clean one face or part against the person named, or else against the best candidate."""
    snapshot = context.snapshots.current(collection)
    key = None if name is None else key_named(snapshot, name)
    if name is not None and key is None:
        if person := without_images(snapshot, name):
            raise no_images(snapshot.collection, person)
        raise no_such_person(snapshot.collection, name)
    subject = _subject(context, snapshot, upload, key, index)
    model = _appearance(context, snapshot, subject.key)
    cleaning = clean_subject(subject.picture, subject.face, model, threshold)
    return Cleaned(subject.reject_reason, snapshot.people[subject.key], cleaning)


def _subject(
    context: Context, snapshot: Snapshot, upload: Upload, key: str | None, index: int
) -> _Subject:
    gallery, whole = snapshot.gallery, snapshot.gallery.framing is Framing.WHOLE
    if whole and key is not None:
        picture = picture_of(upload, context.settings, colour=True)
        subject_of(upload, find_faces(picture, gallery.framing, None), gallery.framing, index)
        return _Subject(picture, key)
    picture, everyone = look(context, gallery, upload, Query(), colour=True)
    found = chosen_face(upload, everyone, gallery, index)
    if found.scores is None:
        cause = f"Cleaning needs a person's model, and '{snapshot.collection.name}' has nobody."
        raise Conflict("nobody_enrolled", cause, collection=snapshot.collection.name)
    if key is not None:
        scores = score(found.scores.features, gallery.only(key))
        return _Subject(picture, key, register(scores, key))
    if whole:
        best = turned_back(picture, gallery, found)
        return _Subject(picture, best.candidates[0].key, None, best.decision.reject_reason)
    key = found.candidates[0].key
    return _Subject(picture, key, register(found.scores, key), found.decision.reject_reason)


def _appearance(context: Context, snapshot: Snapshot, key: str) -> Appearance:
    cache, name = context.snapshots.appearances, snapshot.collection.name
    if held := cache.held(name, key, snapshot.gallery[key]):
        return held
    model = cache.built(name, key, snapshot.gallery[key], partial(_learn, context, snapshot, key))
    # They may have been erased while it was being built.
    gallery: Mapping[str, PersonModel] = {}
    try:
        with suppress(NotFound):
            gallery = context.snapshots.current(name).gallery
    finally:
        cache.keep_only(name, gallery)
    return model


def _learn(context: Context, snapshot: Snapshot, key: str) -> Appearance:
    """From the files as they are now, and so with the model that is stored beside them."""
    person = snapshot.people[key]
    with context.database.reading() as connection:
        if (stored := people.model(connection, person)) is None:
            raise no_images(snapshot.collection, person)
        model, enrolled = PersonModel.from_bytes(stored), images.of(connection, person)
        faces = telling_images(model, stored_features(connection, person))
        files = [
            Upload(enrolled[n].filename, images.original(connection, enrolled[n].id)) for n in faces
        ]
    return learn_appearance(model, snapshot.gallery.framing, [*faces.values()], _pictures(files))


def _pictures(files: list[Upload]) -> Iterator[Picture]:
    for file in files:
        with naming(file):
            # The limit on uploads may have been lowered since.
            yield decode(file.data, PIXEL_CEILING)
