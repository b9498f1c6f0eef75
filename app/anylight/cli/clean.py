"""`anylight clean`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from anylight.cli import remote
from anylight.cli.terminal import Exit, fail, say


def clean(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A picture.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="The PNG to write.")
    ],
    person: Annotated[
        str | None,
        typer.Option("--person", "-p", help="Whose face it is.", show_default="whoever fits"),
    ] = None,
    view: Annotated[
        Literal["panel", "input", "projection", "cleaned", "noise_mask"],
        typer.Option(help="One view, or panel for all four side by side."),
    ] = "panel",
    face: Annotated[int, typer.Option(min=0, help="Which face, from 0 for the largest.")] = 0,
    collection: remote.Collection = "default",
    url: remote.Url = None,
) -> None:
    """Find and remove the noise on a face. It draws the input, projection, result and mask."""
    from anylight.client import Problem
    from anylight.client.files import named_bytes

    if output.suffix.lower() != ".png":
        fail(f"The output is a PNG, so its name must end with .png, not {output}.", Exit.USAGE)
    if output.exists() and output.samefile(file):
        fail(f"The output would overwrite {file}. Give it another name.", Exit.USAGE)
    with remote.connect(url, collection) as client:
        try:
            upload = named_bytes(file)
            found = client.clean(upload, person=person, face=face)
            output.write_bytes(client.clean_view(upload, view, person=person, face=face))
        except OSError as error:
            fail(f"{error.filename or output}: {error.strerror}.")
        except Problem as problem:
            if not remote.blames_the_file(problem):
                raise
            fail(f"{file}: {remote.cause_in(problem.detail, problem.code, file.name)}")
    who = found.person or f"unknown, and closest to {found.compared_with}"
    say(f"{who}: {found.noise_fraction:.0%} of the face is noise. Wrote {output}.")
    if found.person is None:
        raise typer.Exit(Exit.UNKNOWN)
