"""`anylight clean`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from anylight.cli import remote
from anylight.cli.arguments import existing
from anylight.cli.terminal import Exit, counted, fail, say, table
lazy from anylight.client import Problem
lazy from anylight.client.files import named_bytes
lazy from anylight.client.replies import Cleaning
lazy from anylight.imaging.views import panel_of

_VIEWS = ("input", "projection", "cleaned", "noise_mask")


def clean(
    file: Annotated[
        Path, typer.Argument(callback=existing, dir_okay=False, description="A picture.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, description="The PNG to write.")
    ],
    person: Annotated[
        str | None,
        typer.Option(
            "--person",
            "-p",
            description="Whose face, or which part, it is.",
            show_default="whoever fits",
        ),
    ] = None,
    view: Annotated[
        Literal["panel", "input", "projection", "cleaned", "noise_mask"],
        typer.Option(description="One view, or panel for all four side by side."),
    ] = "panel",
    face: Annotated[int, typer.Option(ge=0, description="Which face, from 0 for the largest.")] = 0,
    threshold: Annotated[
        float | None,
        typer.Option(
            description="How far brightness may be off, as a share. Lower finds more.",
            show_default="the server's",
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", description="Print the reply, without its pictures.")
    ] = False,
    collection: remote.Collection = "default",
    url: remote.Url = None,
) -> None:
    """Find and remove the noise on a face or a part. It draws four views, and lists the regions."""
    if output.suffix.lower() != ".png":
        fail(f"The output is a PNG, so its name must end with .png, not {output}.", Exit.USAGE)
    if output.exists() and output.samefile(file):
        fail(f"The output would overwrite {file}. Give it another name.", Exit.USAGE)
    with remote.connect(url, collection) as client:
        try:
            found = client.clean(named_bytes(file), person=person, face=face, threshold=threshold)
            output.write_bytes(_panel(found) if view == "panel" else getattr(found, view))
        except OSError as error:
            fail(f"{error.filename or output}: {error.strerror}.")
        except Problem as problem:
            if not remote.blames_the_file(problem):
                raise
            fail(f"{file}: {remote.cause_in(problem.detail, problem.code, file.name)}")
    if as_json:
        typer.echo(found.model_dump_json(exclude=set(_VIEWS), exclude_unset=True))
    else:
        _report(found, output)
    if found.person is None:
        raise typer.Exit(Exit.UNKNOWN)


def _panel(found: Cleaning) -> bytes:
    """As the server draws it, from the one reply."""
    return panel_of([getattr(found, name) for name in _VIEWS])


def _report(found: Cleaning, output: Path) -> None:
    who = found.person or f"unknown, and closest to {found.compared_with}"
    regions = counted(len(found.regions), "region", "regions")
    say(f"{who}: {found.noise_fraction:.1%} is noise, in {regions}. Wrote {output}.")
    if found.regions:
        rows = [(r.box.x, r.box.y, r.box.width, r.box.height, r.area) for r in found.regions]
        table(["x", "y", "Width", "Height", "Area"], rows)
