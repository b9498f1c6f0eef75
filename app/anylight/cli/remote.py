"""What the commands that call a server share: their options, and how a failed call ends them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from anylight import certificates
from anylight.cli.terminal import Exit, fail
lazy from anylight.client import Client, Problem, Unreachable

Url = Annotated[
    str | None,
    typer.Option(
        description="The server's address. For another machine, put its key in ANYLIGHT_API_KEY.",
        show_default="ANYLIGHT_URL, or 127.0.0.1:8000",
    ),
]
Collection = Annotated[
    str, typer.Option("--collection", "-c", description="The collection to use.")
]
Force = Annotated[
    bool, typer.Option("--force", description="Take photos that look like another person too.")
]
AsJson = Annotated[bool, typer.Option("--json", description="Print JSON instead of a table.")]

_KEY = (
    "Set ANYLIGHT_API_KEY to what `anylight key` prints on the server "
    "(in Docker: `docker compose exec anylight anylight key`)."
)
# The server words these for those who call it over HTTP.
_IN_COMMANDS = {
    "key_required": f"The server needs its key. {_KEY}",
    "wrong_key": f"That is not this server's key. {_KEY}",
    "collection_not_found": "There is no collection '{}'. Check --collection, or enrol into it.",
    "nobody_enrolled": "Nobody is enrolled in '{}'. Run `anylight enroll`, or change --collection.",
    "person_not_found": "Nobody in '{}' has that name. `anylight people` lists them.",
    "svm_not_trained": "The SVM of '{}' is out of date. Run `anylight train` on that collection.",
}


@contextmanager
def connect(url: str | None, collection: str = "default") -> Iterator[Client]:
    """A client whose errors end the command with one line and the right exit code."""
    try:
        client = Client(url, collection=collection)
    except ValueError as error:
        fail(str(error), Exit.USAGE)
    try:
        with client:
            yield client
    except Unreachable as error:
        advice = "Start one with `anylight serve`, or change --url"
        if certificates.is_refused(error):
            advice = f"Its certificate is not trusted. {certificates.ADVICE}"
        fail(f"{error} {advice}.", Exit.NO_SERVER)
    except Problem as problem:
        words = _IN_COMMANDS.get(problem.code)
        code = Exit.NO_ACCESS if problem.status in (401, 403) else Exit.FAILED
        fail(words.format(collection) if words else problem.detail, code)
    except UnicodeEncodeError as error:
        fail(f"'{error.object}' is not UTF-8 text.", Exit.USAGE)


def blames_the_file(problem: Problem) -> bool:
    """Whether another file could fare better, so that the command should go on."""
    return problem.status in (413, 422) and problem.code not in ("invalid_value", "invalid_name")


def cause_in(reason: str, code: str, filename: str) -> str:
    """Why a file was refused, less its name, for a line that begins with its whole path."""
    if code == "no_face":
        return "No face was found in it."
    return reason.removeprefix(f"{filename}: ")


def print_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=2))
