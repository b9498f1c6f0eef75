"""`anylight import-compreface`."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Annotated

import typer

from anylight.cli import remote
from anylight.cli.enroll import prepare, report
from anylight.cli.terminal import Exit, counted, fail, progress_bar, say, warn
lazy from anylight.cli.uploading import Upload
lazy from anylight.client import Client, Problem, Unreachable
lazy from anylight.client.compreface import CompreFace, Example

_KEY_VARIABLE = "COMPREFACE_API_KEY"
_UNKNOWN_KEY = "10"


def import_compreface(
    source: Annotated[
        str,
        typer.Argument(metavar="URL", description="CompreFace's address, like http://nas:8000."),
    ],
    force: remote.Force = False,
    collection: remote.Collection = "default",
    url: remote.Url = None,
) -> None:
    """Copy the subjects and photos of a running CompreFace. It is safe to run again.

    Put the key of its recognition service in COMPREFACE_API_KEY. Nothing there is changed.
    """
    with closing(_open(source)) as compreface, remote.connect(url, collection) as client:
        with _blaming_compreface():
            subjects: dict[str, list[Example]] = {name: [] for name in compreface.subjects()}
            for example in compreface.examples():
                subjects.setdefault(example.subject, []).append(example)
        prepare(client, None)
        uploads = [Upload(client, name, force) for name in subjects]
        try:
            with progress_bar() as bar:
                task = bar.add_task("Copying", total=sum(map(len, subjects.values())))
                for upload in uploads:
                    photos = {
                        f"{upload.person}/{each.image_id}": partial(_photo, compreface, each)
                        for each in subjects[upload.person]
                    }
                    for settled in upload.send(photos):
                        bar.advance(task, settled)
        finally:
            report(uploads, collection)
        bare = [upload.person for upload in uploads if not (upload.added or upload.already_there)]
        kept = sum(_add_without_photos(client, name) for name in bare)
    if kept:
        say(f"{counted(kept, 'subject')} with no photo {'is' if kept == 1 else 'are'} there too.")
    if kept < len(bare) or any(upload.refused for upload in uploads):
        raise typer.Exit(Exit.FAILED)


def _open(source: str) -> CompreFace:
    if not (key := os.environ.get(_KEY_VARIABLE)):
        fail(f"Set {_KEY_VARIABLE} to the key of CompreFace's recognition service.", Exit.USAGE)
    try:
        return CompreFace(source, key)
    except ValueError as error:
        fail(str(error), Exit.USAGE)


@contextmanager
def _blaming_compreface() -> Iterator[None]:
    """Or its errors would be taken for those of Anylight's own server."""
    try:
        yield
    except Unreachable as error:
        fail(str(error), Exit.NO_SERVER)
    except Problem as problem:
        if problem.code == _UNKNOWN_KEY or problem.status in (401, 403):
            fail(f"CompreFace has no recognition service for {_KEY_VARIABLE}.", Exit.NO_ACCESS)
        fail(f"CompreFace refused: {problem.detail}")


def _photo(compreface: CompreFace, example: Example) -> tuple[str, bytes]:
    with _blaming_compreface():
        data = compreface.photo(example)
    if not data:
        raise FileNotFoundError(None, "CompreFace did not keep this photo")
    return str(example.image_id), data


def _add_without_photos(client: Client, name: str) -> bool:
    try:
        client.add_person(name)
    except Problem as problem:
        if problem.code == "name_taken":
            return True
        if problem.status != 422:
            raise
        warn(f"Refused {name}: {problem.detail}")
        return False
    return True
