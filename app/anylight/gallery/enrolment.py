"""Enrolling images of a person."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection

from anylight.detection.face import Framing
from anylight.gallery import advice, names
from anylight.gallery.advice import Advice
from anylight.gallery.context import Context
from anylight.gallery.errors import Conflict
from anylight.gallery.learning import relearn, stored_features
from anylight.gallery.lookup import find_person, no_such_person
from anylight.gallery.people import Profile, create, read_entry, read_profile
from anylight.gallery.snapshots import Snapshot, key_of
from anylight.gallery.submissions import Identity, Submission, examine, refuse_other_people
from anylight.gallery.uploads import Upload
from anylight.recognition.admission import lookalike
from anylight.store import collections, images
from anylight.store.collections import Collection
from anylight.store.images import Image
from anylight.store.people import Person


@dataclass(frozen=True)
class Enrolment:
    submissions: list[Submission]
    profile: Profile | None
    """None if every file was refused."""
    advice: list[Advice]
    other_ids: dict[str | None, str]
    """Of the other people whom the advice names."""


def enrol(
    context: Context,
    collection: str,
    name: str,
    uploads: Iterable[Upload],
    face_index: int | None = None,
    force: bool = False,
) -> Enrolment:
    """Store every usable file, once, and relearn the person, who is created if need be.

    Unless `force` is set, a photo that is clearly of somebody else is refused.
    """
    before = context.snapshots.current(collection)
    submissions = [Submission(upload, face_index=face_index) for upload in uploads]
    profile = submit(
        context, collection, name, submissions, checked_against=None if force else before
    )
    if profile is None:
        return Enrolment(submissions, None, [], {})
    lookalikes = _lookalikes(before, profile.person, submissions)
    advised = [advice.on_lookalike(other.name, shown) for other, shown in lookalikes.items()]
    return Enrolment(
        submissions, profile, advised + profile.advice, {one.name: one.id for one in lookalikes}
    )


def submit(
    context: Context,
    collection_name: str,
    name: str,
    submissions: Sequence[Submission],
    identity: Identity | None = None,
    checked_against: Snapshot | None = None,
) -> Profile | None:
    """Settle each submission. Faces are found before the write begins, as that is the slow part."""
    with context.database.reading() as connection:
        seen = context.collection(connection, collection_name)
        known, held = _person_and_images(context, connection, seen, name)
        enrolled = stored_features(connection, known) if known and checked_against else []
    examine(context, Framing(seen.framing), submissions, set(held))
    if known and checked_against and checked_against.people.get(key_of(known)) == known:
        refuse_other_people(submissions, checked_against.gallery, key_of(known), enrolled)
    usable = [submission for submission in submissions if not submission.refusal]
    if not usable:
        return None

    with context.database.writing() as connection:
        collection = context.collection(connection, collection_name, lock=True)
        if collection.framing != seen.framing:
            cause = "The collection's framing changed during the enrolment. Send it again."
            raise Conflict("changed_meanwhile", cause)
        person, held = _person_and_images(context, connection, collection, name)
        # Another writer may have added or deleted images since the first look.
        examine(context, Framing(collection.framing), usable, set(held))
        usable = [submission for submission in usable if not submission.refusal]
        if person and all(submission.sha256 in held for submission in usable):
            for submission in usable:
                submission.image = held[submission.sha256]
            return read_profile(connection, person) if usable else None
        if not usable:
            return None
        collection = collections.advance_images(connection, collection)
        person = person or create(connection, collection, name, identity)
        for submission in usable:
            if submission.sha256 not in held:
                held[submission.sha256] = _add_image(connection, person, submission, held.values())
            submission.image = held[submission.sha256]
        model, features = relearn(connection, collection, person)
        entry = read_entry(connection, person)
    return Profile.of(entry, model, features)


def _person_and_images(
    context: Context, connection: Connection, collection: Collection, name: str
) -> tuple[Person | None, dict[str, Image]]:
    if person := find_person(connection, collection, name):
        return person, {image.sha256: image for image in images.of(connection, person)}
    if names.PERSON_ID.fullmatch(name):
        raise no_such_person(collection, name)
    names.new_name(name, context.settings.max_name_length)
    return None, {}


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
    assert submission.features is not None
    images.add(connection, image, submission.features.to_bytes(), upload.data)
    submission.is_new = True
    return image


def _lookalikes(
    before: Snapshot, person: Person, submissions: list[Submission]
) -> dict[Person, list[Image]]:
    own_key = key_of(person) if key_of(person) in before.people else None
    alike = defaultdict(list)
    for submission in submissions:
        features, image = submission.features, submission.image
        if features and image and (other := lookalike(features, before.gallery, own_key)):
            alike[before.people[other]].append(image)
    return alike
