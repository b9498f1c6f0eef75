"""`anylight serve`."""

from typing import Annotated

import typer

from anylight.cli.environment import load_settings, use_one_blas_thread
from anylight.cli.terminal import fail, say


def serve(
    host: Annotated[
        str, typer.Option(envvar="ANYLIGHT_HOST", help="Any address but loopback needs the key.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 takes any free port.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Processes that answer requests.")] = 1,
) -> None:
    """Run the server. It creates or migrates its own database."""
    use_one_blas_thread()
    settings = load_settings(host=host)

    from anylight.api import access, keys, server
    from anylight.gallery.context import open_context
    from anylight.store.errors import StoreError

    try:
        listener = server.bind(host, port)
    except OSError as error:
        fail(f"Cannot listen on {host}, port {port}: {error.strerror}. Change --host or --port.")
    try:
        if closed := access.needs_key(settings):
            keys.api_key(settings)
        # Workers then find it migrated, and a fault shows once and in words.
        with open_context(settings) as context:
            location = context.database.location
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
