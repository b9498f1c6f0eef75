"""`anylight serve`."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from anylight.cli.terminal import Exit, fail, say, warn

if TYPE_CHECKING:
    from anylight.settings import Settings

_BLAS_THREADS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def serve(
    host: Annotated[
        str, typer.Option(envvar="ANYLIGHT_HOST", help="Any address but loopback needs the key.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 takes any free port.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Processes that answer requests.")] = 1,
) -> None:
    """Run the server. It creates or migrates its own database."""
    # BLAS reads these as it loads. Requests run in parallel, and its threads would fight them.
    os.environ.update(dict.fromkeys(_BLAS_THREADS, "1"))
    settings = load_settings(host=host)

    from anylight.api import access, keys, server
    from anylight.gallery.gallery import open_gallery
    from anylight.store.errors import StoreError

    try:
        listener = server.bind(host, port)
    except OSError as error:
        fail(f"Cannot listen on {host}, port {port}: {error.strerror}. Change --host or --port.")
    try:
        if closed := access.needs_key(settings):
            keys.api_key(settings)
        # Workers then find it migrated, and a fault shows once and in words.
        with open_gallery(settings) as gallery:
            location = gallery.database.location
    except (StoreError, OSError) as error:
        fail(str(error))

    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    url = f"http://{shown}:{listener.getsockname()[1]}"
    say(f"Anylight is starting on {url} (the console is at /, and the manual at /docs).")
    say(f"Database: {location}")
    if closed:
        say(f"Calls need the key, as {access.KEY_HEADER}. {keys.COMMAND} prints it.")
    else:
        say("Only this machine can call it, and it needs no key.")
    if not server.run(settings, listener, workers):
        fail("The server could not start. The log above has the cause.")


def load_settings(**given: str) -> "Settings":
    """The environment's settings, or an exit that names each variable that is wrong."""
    from pydantic import ValidationError

    from anylight.settings import Settings, misspelt_variables

    for variable, meant in misspelt_variables().items():
        warn(f"{variable} is no setting, and has no effect. Did you mean {meant}?")
    try:
        return Settings(**given)  # type: ignore[arg-type]
    except ValidationError as error:
        faults = [
            "".join(f"ANYLIGHT_{str(name).upper()}: " for name in fault["loc"][:1])
            + fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()
        ]
        fail(f"{'. '.join(faults)}.", Exit.USAGE)
