"""`anylight enroll`."""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from anylight.cli import remote
from anylight.cli.arguments import existing
from anylight.cli.folders import Survey
from anylight.cli.terminal import Exit, counted, fail, progress_bar, say, warn
lazy from anylight.cli.uploading import Upload
lazy from anylight.client import Client
lazy from anylight.client.calls import Framing
lazy from anylight.client.files import named_bytes

_NAMES_SHOWN = 5


def enroll(
    paths: Annotated[
        list[Path],
        typer.Argument(
            callback=existing,
            metavar="FOLDER",
            description=(
                "Holds a folder for each person. With --person: their photos, or their folder."
            ),
        ),
    ],
    person: Annotated[
        str | None,
        typer.Option("--person", "-p", description="Enrol everything as this one person."),
    ] = None,
    recursive: Annotated[
        bool,
        typer.Option("--recursive", "-r", description="Take folders within a person's folder too."),
    ] = False,
    framing: Annotated[
        Literal["face", "whole"] | None,
        typer.Option(
            description="For a new or empty collection. With whole, each image is the subject.",
            show_default="face",
        ),
    ] = None,
    force: remote.Force = False,
    collection: remote.Collection = "default",
    url: remote.Url = None,
) -> None:
    """Enrol a folder of people, each in a folder of their own. It is safe to run again."""
    survey = Survey(recursive)
    people = _people_in(paths, survey) if person is None else {person: survey.photos(paths)}
    for path, cause in survey.left_out:
        warn(f"Left out {path}: {cause}")
    total = sum(map(len, people.values()))
    if not total:
        fail("Nothing to enrol. Give a folder of people's folders, or --person NAME.", Exit.USAGE)

    with remote.connect(url, collection) as client:
        prepare(client, framing)
        uploads = [Upload(client, name, force) for name in people]
        try:
            with progress_bar() as bar:
                task = bar.add_task("Enrolling", total=total)
                for upload in uploads:
                    photos = {str(p): partial(named_bytes, p) for p in people[upload.person]}
                    for settled in upload.send(photos):
                        bar.advance(task, settled)
        finally:
            report(uploads, collection, survey.clutter)
    if survey.left_out or any(upload.refused for upload in uploads):
        raise typer.Exit(Exit.FAILED)


def _people_in(folders: list[Path], survey: Survey) -> dict[str, list[Path]]:
    people: dict[str, list[Path]] = defaultdict(list)
    for folder in folders:
        if not folder.is_dir():
            fail(f"{folder} is a file. Say whose photo it is with --person NAME.", Exit.USAGE)
        for name, photos in survey.people(folder).items():
            people[name] += photos
    return people


def prepare(client: Client, framing: Framing | None) -> None:
    before = {collection.name for collection in client.collections()}
    collection = client.create_collection(framing)
    if collection.name not in before:
        say(f"Created the collection '{collection.name}', with {collection.framing} framing.")


def report(uploads: list[Upload], collection: str, clutter: int = 0) -> None:
    refused = [refusal for upload in uploads for refusal in upload.refused]
    for path, cause in refused:
        warn(f"Refused {path}: {cause}")
    if any(upload.faceless for upload in uploads):
        warn("For objects, or crops that are aligned, use --framing whole in a new --collection.")
    if any(upload.other_people for upload in uploads):
        warn("To take photos that look like another person, add --force.")
    advised = defaultdict(list)
    for upload in uploads:
        for message in upload.advice:
            advised[message].append(upload.person)
    for message, names in advised.items():
        others = len(names) - _NAMES_SHOWN
        more = f" and {counted(others, 'other')}" if others > 0 else ""
        say(f"{', '.join(names[:_NAMES_SHOWN])}{more}: {message}")

    people = sum(bool(upload.added or upload.already_there) for upload in uploads)
    rest = {
        "already there": sum(upload.already_there for upload in uploads),
        "refused": len(refused),
        "skipped as clutter": clutter,
    }
    counts = [f"{counted(sum(upload.added for upload in uploads), 'photo')} added"]
    counts += [f"{count:,} {what}" for what, count in rest.items() if count]
    say(f"{counted(people, 'person', 'people')} enrolled in '{collection}': {', '.join(counts)}.")
