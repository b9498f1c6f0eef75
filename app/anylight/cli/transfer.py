"""`anylight export` and `anylight import`. They open the database itself, beside any server."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, Annotated

import typer

from anylight.cli.environment import load_settings, use_one_blas_thread
from anylight.cli.opening import opened
from anylight.cli.terminal import Exit, counted, fail, progress_bar, say, warn
lazy from anylight.gallery import exporting, importing
lazy from anylight.gallery.errors import Refusal
lazy from anylight.gallery.importing import Addition
lazy from anylight.settings import Settings
lazy from anylight.store.database import Database
lazy from anylight.store.errors import StoreError

_STREAM = Path("-")


def export(
    file: Annotated[
        Path, typer.Argument(description="The zip to write, or - for standard output.")
    ],
    collection: Annotated[
        list[str] | None, typer.Option(description="Only this one. It may be given several times.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", description="Replace the file if it exists.")
    ] = False,
) -> None:
    """Save collections as a zip of their original photos, a folder a person."""
    if file == _STREAM and sys.stdout.isatty():
        fail("A zip cannot be shown on a terminal. Redirect it, or name a file.", Exit.USAGE)
    if file != _STREAM and file.is_dir():
        fail(
            f"{file} is a folder. Name the zip to write, such as {file / 'backup.zip'}.", Exit.USAGE
        )
    if file != _STREAM and file.exists() and not (force and file.is_file()):
        fail(f"{file} exists. Name a new file, or replace an old one with --force.", Exit.USAGE)
    # It needs only the original files, so it neither loads the networks nor rebuilds.
    with (
        _explained(f"Cannot export to {file}") as settings,
        closing(Database(settings.database)) as database,
        _progress() as progress,
        _written(file) as output,
    ):
        manifest = exporting.export(database, collection or [], output, progress)
    people = [person for each in manifest.collections for person in each.people]
    images = counted(sum(len(person.images) for person in people), "image")
    warn(f"Exported {counted(len(people), 'person', 'people')} and {images}.")


def import_(
    file: Annotated[
        Path, typer.Argument(description="A zip from export, or - for standard input.")
    ],
    merge: Annotated[
        bool,
        typer.Option("--merge", description="Take people of the same name to be the same person."),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", description="Name who would be added, and add nobody.")
    ] = False,
) -> None:
    """Add an export's collections to the database, and name who is added.

    That includes anyone erased since the export, so look with --dry-run first. It is safe to run
    again.
    """
    with (
        _explained(f"Cannot import {file}") as settings,
        _read(file) as source,
        opened(settings, following=True) as context,
        _progress() as progress,
    ):
        if dry_run:
            report = importing.dry_run(context, source, merge)
            for addition in report.additions:
                _name(addition)
        else:
            report = importing.import_(context, source, merge, progress, _name)
    for reason in report.refused:
        warn(reason)
    if new := sum(addition.is_new for addition in report.additions):
        people = counted(new, "new person", "new people")
        warn(f"{people}. An import brings back anyone erased since the export, so check the names.")
    what = f"{counted(report.added, 'image')} into {context.database.location}"
    if dry_run:
        warn(f"Would import {what} ({report.held:,} there already). Nothing was added.")
        return
    summary = f"Imported {what} ({report.held:,} there already, {len(report.refused):,} refused)."
    (fail if report.refused else warn)(summary)


def _name(addition: Addition) -> None:
    kind = "New person" if addition.is_new else "More images"
    say(f"{kind} in {addition.collection}: {addition.name} ({counted(addition.images, 'image')})")


@contextmanager
def _explained(failure: str) -> Iterator[Settings]:
    use_one_blas_thread()
    settings = load_settings()

    try:
        yield settings
    except (Refusal, StoreError) as error:
        fail(f"{failure}: {error}")
    except OSError as error:
        fail(f"{failure}: {error.strerror or error}.")


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    with progress_bar(under_results=True) as bar:
        task = bar.add_task("People", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def _written(file: Path) -> Iterator[IO[bytes]]:
    """The file appears only once it is whole, and only its owner can read it."""
    if file == _STREAM:
        yield sys.stdout.buffer
        return
    descriptor, draft = tempfile.mkstemp(".part", f"{file.name}.", file.parent)
    try:
        with os.fdopen(descriptor, "wb") as output:
            yield output
            output.flush()
            os.fsync(descriptor)
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def _read(file: Path) -> Iterator[IO[bytes]]:
    """A zip is read from its end, so a stream is first copied to a file that has no name."""
    with tempfile.TemporaryFile() if file == _STREAM else file.open("rb") as source:
        if file == _STREAM:
            shutil.copyfileobj(sys.stdin.buffer, source)
        yield source
