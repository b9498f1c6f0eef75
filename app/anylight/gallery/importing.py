"""Enrolling what an archive holds. It only adds, so running it again changes nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC
from typing import IO

from sqlalchemy import Connection

from anylight.gallery import collections, names, training
from anylight.gallery.archive import ArchivedCollection, ArchivedImage, ArchivedPerson, Reader
from anylight.gallery.collections import SvmState
from anylight.gallery.context import Context
from anylight.gallery.enrolment import Identity, Submission, submit
from anylight.gallery.errors import Conflict
from anylight.gallery.uploads import Upload
from anylight.store import collections as stored
from anylight.store import images, people
from anylight.store.collections import Collection


@dataclass
class Report:
    added: int = 0
    held: int = 0
    """Images that were there already."""
    refused: list[str] = field(default_factory=list)


def import_(
    context: Context, file: IO[bytes], merge: bool, progress: Callable[[int, int], None]
) -> Report:
    """With `merge`, people of the same name are one person, even if they share no image."""
    reader = Reader(file, context.settings.max_body_bytes)
    plans = [(each, _plan(context, each, merge)) for each in reader.manifest.collections]
    report, done, total = Report(), 0, sum(len(plan) for _, plan in plans)
    for collection, plan in plans:
        collections.put(context, collection.name, collection.framing)
        for person, enrol_as in plan:
            for batch in _batches(reader, person.images, context.settings.max_body_bytes):
                submissions = [_submission(reader, image) for image in batch]
                submit(context, collection.name, enrol_as, submissions, _identity(person))
                for image, submission in zip(batch, submissions, strict=True):
                    report.added += submission.is_new
                    report.held += not (submission.is_new or submission.refusal)
                    if submission.refusal:
                        report.refused.append(f"{image.path}: {submission.refusal}")
            progress(done := done + 1, total)
        trainable = collections.show(context, collection.name).svm is not SvmState.TOO_LARGE
        if collection.svm_trained and trainable:
            training.train(context, collection.name)
    return report


def _plan(
    context: Context, archived: ArchivedCollection, merge: bool
) -> list[tuple[ArchivedPerson, str]]:
    """Each person with the name or id to enrol them under, or a refusal of the whole import."""
    limit = context.settings.max_name_length
    name = names.new_collection_name(archived.name, limit)
    with context.database.reading() as connection:
        collection = stored.find(connection, name)
        if collection is None or not any(stored.size(connection, collection)):
            return [(person, names.new_name(person.name, limit)) for person in archived.people]
        if collection.framing != archived.framing:
            raise collections.not_empty(name, collection.framing)
        return [
            (person, _counterpart(connection, collection, person, merge, limit))
            for person in archived.people
        ]


def _counterpart(
    connection: Connection, collection: Collection, person: ArchivedPerson, merge: bool, limit: int
) -> str:
    """Somebody renamed since the export is known by their id. A namesake may be anybody."""
    if people.with_id(connection, collection, person.id):
        return person.id
    name = names.new_name(person.name, limit)
    if not merge and (namesake := people.named(connection, collection, name)):
        theirs = {image.sha256 for image in images.of(connection, namesake)}
        if theirs.isdisjoint(image.sha256 for image in person.images):
            raise Conflict(
                "name_taken",
                f"'{collection.name}' already has somebody called '{name}', with other images. "
                "Rename them first, or add --merge if namesakes are the same people.",
            )
    return name


def _batches(reader: Reader, own: list[ArchivedImage], limit: int) -> Iterator[list[ArchivedImage]]:
    batch: list[ArchivedImage] = []
    for image in own:
        if sum(map(reader.size, [*batch, image])) > limit:
            yield batch
            batch = []
        batch.append(image)
    yield batch


def _submission(reader: Reader, image: ArchivedImage) -> Submission:
    upload = Upload(names.printable_filename(image.filename), reader.read(image))
    return Submission(upload, _identity(image))


def _identity(archived: ArchivedPerson | ArchivedImage) -> Identity:
    return Identity(archived.id, archived.created_at.astimezone(UTC))
