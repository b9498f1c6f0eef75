"""Enrolling images of a person."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlalchemy import Connection

from anylight.detection.face import Face, Framing
from anylight.gallery import advice, names
from anylight.gallery.advice import Advice
from anylight.gallery.context import Context
from anylight.gallery.errors import Conflict, Refusal, TooLarge
from anylight.gallery.learning import relearn
from anylight.gallery.lookup import collection_named, find_person, no_such_person
from anylight.gallery.people import Profile, read_profile
from anylight.gallery.snapshots import Snapshot, key_of
from anylight.gallery.uploads import Upload, picture_and_faces, subject_of
from anylight.recognition.lookalikes import lookalike
from anylight.store import collections, images, people
from anylight.store.collections import Collection
from anylight.store.images import Image
from anylight.store.people import Person


@dataclass(frozen=True)
class Identity:
    """The id and date that an imported person or image had. It keeps them if the id is free."""

    id: str
    created_at: datetime


@dataclass(eq=False)
class Submission:
    """One file on its way in. It ends with an `image` or a `refusal`."""

    upload: Upload
    identity: Identity | None = None
    face: Face | None = None
    image: Image | None = None
    is_new: bool = False
    refusal: Refusal | None = None
    sha256: str = field(init=False)

    def __post_init__(self) -> None:
        self.sha256 = hashlib.sha256(self.upload.data).hexdigest()


@dataclass(frozen=True)
class Enrolment:
    submissions: list[Submission]
    profile: Profile | None
    """None if every file was refused."""
    advice: list[Advice]


def enrol(context: Context, collection: str, name: str, uploads: Iterable[Upload]) -> Enrolment:
    """Store every usable file, once, and relearn the person, who is created if need be."""
    before = context.snapshots.current(collection)
    submissions = [Submission(upload) for upload in uploads]
    profile = submit(context, collection, name, submissions)
    if profile is None:
        return Enrolment(submissions, None, [])
    lookalikes = _lookalikes(before, profile.person, submissions)
    return Enrolment(submissions, profile, lookalikes + profile.advice)


def submit(
    context: Context,
    collection_name: str,
    name: str,
    submissions: Sequence[Submission],
    identity: Identity | None = None,
) -> Profile | None:
    """Settle each submission. Faces are found before the write begins, as that is the slow part."""
    with context.database.reading() as connection:
        seen = collection_named(connection, collection_name)
        _, held = _person_and_images(context, connection, seen, name)
    _find_faces(context, Framing(seen.framing), submissions, set(held))
    usable = [submission for submission in submissions if not submission.refusal]
    if not usable:
        return None

    with context.database.writing() as connection:
        collection = collection_named(connection, collection_name, lock=True)
        if collection.framing != seen.framing:
            cause = "The collection's framing changed during the enrolment. Send it again."
            raise Conflict("changed_meanwhile", cause)
        person, held = _person_and_images(context, connection, collection, name)
        # Another writer may have added or deleted images since the first look.
        _find_faces(context, Framing(collection.framing), usable, set(held))
        usable = [submission for submission in usable if not submission.refusal]
        if person and all(submission.sha256 in held for submission in usable):
            for submission in usable:
                submission.image = held[submission.sha256]
            return read_profile(connection, person) if usable else None
        if not usable:
            return None
        collection = collections.advance_images(connection, collection)
        person = person or _add_person(connection, collection, name, identity)
        for submission in usable:
            if submission.sha256 not in held:
                held[submission.sha256] = _add_image(connection, person, submission, held.values())
            submission.image = held[submission.sha256]
        model, faces = relearn(connection, collection, person)
    return Profile.of(person, list(held.values()), model, faces)


def _person_and_images(
    context: Context, connection: Connection, collection: Collection, name: str
) -> tuple[Person | None, dict[str, Image]]:
    if person := find_person(connection, collection, name):
        return person, {image.sha256: image for image in images.of(connection, person)}
    if names.PERSON_ID.fullmatch(name):
        raise no_such_person(collection, name)
    names.new_name(name, context.settings.max_name_length)
    return None, {}


def _find_faces(
    context: Context, framing: Framing, submissions: Sequence[Submission], held: set[str]
) -> None:
    """Give a face or a refusal to each file that the person does not have yet."""
    limit = context.settings.max_images_per_person
    for submission in submissions:
        upload = submission.upload
        if submission.sha256 in held:
            continue
        if len(held) >= limit:
            cause = f"{upload.filename}: A person may have {limit} images. Delete some first."
            submission.refusal = TooLarge("too_many_images", cause)
            continue
        try:
            if submission.face is None:
                _, found = picture_and_faces(upload, framing, context.settings, enrolling=True)
                submission.face = subject_of(upload, [one.face for one in found], framing)
            held.add(submission.sha256)
        except Refusal as refusal:
            # A copy with no traceback, which would keep the decoded picture alive.
            submission.refusal = type(refusal)(refusal.code, str(refusal), **refusal.facts)


def _add_person(
    connection: Connection, collection: Collection, name: str, identity: Identity | None
) -> Person:
    if identity is None or people.id_is_taken(connection, identity.id):
        identity = Identity(names.new_person_id(), datetime.now(UTC))
    person = Person(identity.id, collection.revision, names.canonical(name), identity.created_at)
    people.add(connection, collection, person)
    return person


def _add_image(
    connection: Connection, person: Person, submission: Submission, others: Iterable[Image]
) -> Image:
    identity = submission.identity
    if identity is None or images.owner(connection, identity.id):
        identity = Identity(names.new_image_id(), datetime.now(UTC))
    position = max((image.position for image in others), default=0) + 1
    upload = submission.upload
    image = Image(
        identity.id, person.id, position, submission.sha256, upload.filename, identity.created_at
    )
    assert submission.face is not None
    images.add(connection, image, submission.face.to_bytes(), upload.data)
    submission.is_new = True
    return image


def _lookalikes(before: Snapshot, person: Person, submissions: list[Submission]) -> list[Advice]:
    own_key = key_of(person) if key_of(person) in before.people else None
    alike = defaultdict(list)
    for submission in submissions:
        face, image = submission.face, submission.image
        if face and image and (other := lookalike(face, before.gallery, own_key)):
            alike[before.people[other].name].append(image)
    return [advice.on_lookalike(other, shown) for other, shown in alike.items()]
