"""Enrolling what an archive holds. It only adds, so running it again changes nothing."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC
from typing import IO

from sqlalchemy import Connection

from anylight.gallery import collections, names, training
from anylight.gallery.archive import ArchivedCollection, ArchivedImage, ArchivedPerson, Reader
from anylight.gallery.collections import SvmState
from anylight.gallery.context import Context
from anylight.gallery.enrolment import submit
from anylight.gallery.errors import Conflict
from anylight.gallery.lookup import find_person
from anylight.gallery.metadata import check as check_metadata
from anylight.gallery.people import create
from anylight.gallery.submissions import Identity, Submission
from anylight.gallery.uploads import Upload
from anylight.imaging.picture import Box
from anylight.store import collections as stored
from anylight.store import images, metadata, people
from anylight.store.collections import Collection
from anylight.store.images import Image
from anylight.store.people import Person


@dataclass(frozen=True)
class Addition:
    """The images that one person gains."""

    collection: str
    name: str
    is_new: bool
    images: int


@dataclass
class Report:
    additions: list[Addition] = field(default_factory=list)
    held: int = 0
    """Images that were there already."""
    refused: list[str] = field(default_factory=list)

    @property
    def added(self) -> int:
        return sum(addition.images for addition in self.additions)


@dataclass(frozen=True)
class _Step:
    archived: ArchivedPerson
    enrol_as: str
    """A name or an id."""
    expected: Addition

    @property
    def adds_anything(self) -> bool:
        return self.expected.is_new or self.expected.images > 0


def import_(
    context: Context,
    file: IO[bytes],
    merge: bool,
    progress: Callable[[int, int], None],
    on_addition: Callable[[Addition], None] = lambda _: None,
) -> Report:
    """With `merge`, people of the same name are one person, even if they share no image.

    `on_addition` hears of each person at once, so that an interrupted import has named them too.
    """
    reader = Reader(file, context.settings.max_body_bytes)
    plans = [(each, _plan(context, each, merge)) for each in reader.manifest.collections]
    report, done, total = Report(), 0, sum(len(plan) for _, plan in plans)
    for collection, plan in plans:
        collections.put(context, collection.name, collection.framing)
        for step in plan:
            added = _enrol(context, reader, step, report)
            if _complete(context, step) or added:
                report.additions.append(addition := replace(step.expected, images=added))
                on_addition(addition)
            progress(done := done + 1, total)
        trainable = collections.show(context, collection.name).svm is not SvmState.TOO_LARGE
        if collection.svm_trained and trainable:
            training.train(context, collection.name)
    return report


def dry_run(context: Context, file: IO[bytes], merge: bool) -> Report:
    """What an import would add if it refused no photo. None is decoded, and nothing is stored."""
    manifest = Reader(file, context.settings.max_body_bytes).manifest
    steps = [step for each in manifest.collections for step in _plan(context, each, merge)]
    held = sum(len(step.archived.images) - step.expected.images for step in steps)
    return Report([step.expected for step in steps if step.adds_anything], held)


def _enrol(context: Context, reader: Reader, step: _Step, report: Report) -> int:
    """How many images were added. The others are counted in the report."""
    person, added = step.archived, 0
    for batch in _batches(reader, person.images, context.settings.max_body_bytes):
        submissions = [_submission(reader, image) for image in batch]
        submit(context, step.expected.collection, step.enrol_as, submissions, _identity(person))
        for image, submission in zip(batch, submissions, strict=True):
            added += submission.is_new
            report.held += not (submission.is_new or submission.refusal)
            if submission.refusal:
                report.refused.append(f"{image.path}: {submission.refusal}")
    return added


def _complete(context: Context, step: _Step) -> bool:
    """Add what enrolling does not: metadata where there is none, and somebody with no images.

    It says whether it added the person.
    """
    archived = step.archived
    if archived.images and not archived.metadata:
        return False
    with context.database.writing() as connection:
        collection = context.collection(connection, step.expected.collection, lock=True)
        known = find_person(connection, collection, step.enrol_as)
        person = known or create(
            connection,
            stored.advance(connection, collection),
            step.expected.name,
            _identity(archived),
        )
        if not metadata.of(connection, person):
            metadata.save(connection, person, archived.metadata)
    return known is None


def _plan(context: Context, archived: ArchivedCollection, merge: bool) -> list[_Step]:
    """A step for each person, or a refusal of the whole import."""
    limit = context.settings.max_name_length
    name = names.new_collection_name(archived.name, limit)
    steps = []
    with context.database.reading() as connection:
        collection = stored.find(connection, name)
        reframed = collection and collection.framing != archived.framing
        if collection and reframed and any(stored.size(connection, collection)):
            raise collections.not_empty(name, collection.framing)
        for person in archived.people:
            check_metadata(person.metadata)
            known = collection and _counterpart(connection, collection, person, merge, limit)
            called = known.name if known else names.new_name(person.name, limit)
            new = _hashes(person.images) - _hashes(images.of(connection, known) if known else [])
            expected = Addition(name, called, not known, len(new))
            steps.append(_Step(person, known.id if known else called, expected))
    return steps


def _counterpart(
    connection: Connection, collection: Collection, person: ArchivedPerson, merge: bool, limit: int
) -> Person | None:
    """Somebody renamed since the export is known by their id. A namesake may be anybody."""
    if same := people.with_id(connection, collection, person.id):
        return same
    name = names.new_name(person.name, limit)
    namesake = people.named(connection, collection, name)
    theirs = _hashes(images.of(connection, namesake) if namesake else [])
    # With no image on either side, there are no two faces to confuse.
    if namesake and (theirs or person.images) and not (merge or theirs & _hashes(person.images)):
        raise Conflict(
            "name_taken",
            f"'{collection.name}' already has somebody called '{name}', with other images. "
            "Rename them first, or add --merge if namesakes are the same people.",
        )
    return namesake


def _hashes(own: Iterable[ArchivedImage | Image]) -> set[str]:
    return {image.sha256 for image in own}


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
    box = Box(**image.box.model_dump()) if image.box else None
    return Submission(upload, _identity(image), box)


def _identity(archived: ArchivedPerson | ArchivedImage) -> Identity:
    return Identity(archived.id, archived.created_at.astimezone(UTC))
