"""`anylight key`."""

from typing import Annotated

import typer

from anylight.cli.environment import load_settings
from anylight.cli.terminal import Exit, fail, say
lazy from anylight.api.keys import api_key, for_collection
lazy from anylight.gallery.errors import Invalid
lazy from anylight.gallery.names import canonical


def key(
    collection: Annotated[
        str | None,
        typer.Option(
            "--collection",
            "-c",
            description="A key for CompreFace's clients, to this collection alone.",
        ),
    ] = None,
    door: Annotated[
        bool,
        typer.Option("--door", description="From ANYLIGHT_DOOR_KEY, so it may only recognise."),
    ] = False,
) -> None:
    """Print this machine's API key, making one if there is none."""
    settings = load_settings()
    if door and not settings.door_key:
        fail("There is no door key. Set ANYLIGHT_DOOR_KEY, here and for the server.", Exit.USAGE)
    try:
        own = (
            settings.door_key.get_secret_value()
            if door and settings.door_key
            else api_key(settings)
        )
        say(own if collection is None else for_collection(own, canonical(collection)))
    except Invalid as error:
        fail(str(error), Exit.USAGE)
    except OSError as error:
        fail(f"Cannot read or make the key: {error}.")
