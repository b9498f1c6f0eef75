"""`anylight compare`."""

from pathlib import Path
from typing import Annotated

import typer

from anylight.cli import remote
from anylight.cli.arguments import existing
from anylight.cli.terminal import Exit, fail, rounded_down, say
lazy from anylight.client import Problem

Picture = Annotated[
    Path, typer.Argument(callback=existing, dir_okay=False, description="A picture.")
]
WhichFace = Annotated[
    int | None,
    typer.Option(
        ge=0, description="Which face, from 0 for the largest.", show_default="the dominant"
    ),
]


def compare(
    first: Picture,
    second: Picture,
    first_face: WhichFace = None,
    second_face: WhichFace = None,
    min_confidence: Annotated[
        float | None,
        typer.Option(ge=0, le=1, description="Below this, there is no match.", show_default="0.99"),
    ] = None,
    as_json: remote.AsJson = False,
    url: remote.Url = None,
) -> None:
    """Say whether two pictures show one person. It exits with 0 only if they do."""
    with remote.connect(url) as client:
        try:
            answer = client.compare(
                first,
                second,
                min_confidence=min_confidence,
                first_face=first_face,
                second_face=second_face,
            )
        except OSError as error:
            fail(f"{error.filename}: {error.strerror}.")
        except Problem as problem:
            if problem.code != "several_faces":
                raise
            cause, _, option = problem.detail.rpartition("?")
            fail(f"{cause}--{option.replace('_', '-').replace('=', '')}")
    if as_json:
        remote.print_json(answer.model_dump(mode="json", exclude_unset=True))
    else:
        verdict = "The same person" if answer else "No match"
        line = f"{verdict}, with confidence {rounded_down(answer.confidence)}."
        say(f"{line} {answer.reason}" if answer.reason else line)
    if not answer:
        raise typer.Exit(Exit.UNKNOWN)
