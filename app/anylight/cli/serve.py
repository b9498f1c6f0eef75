"""`anylight serve`."""

import os
import sys
from typing import Annotated
from urllib.parse import urlencode

import typer

from anylight.cli.environment import load_settings, use_one_blas_thread
from anylight.cli.opening import opened
from anylight.cli.terminal import Exit, fail, say
lazy from anylight.api import access, keys, server
lazy from anylight.settings import Settings, is_loopback
lazy from anylight.store.errors import StoreError


def serve(
    host: Annotated[
        str, typer.Option(envvar="ANYLIGHT_HOST", description="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(ge=0, le=65_535, description="0 takes any free port.")
    ] = 8000,
    workers: Annotated[int, typer.Option(ge=1, description="Processes that answer requests.")] = 1,
    no_key: Annotated[
        bool,
        typer.Option(
            "--no-key", description="Let every program on this machine call. Loopback only."
        ),
    ] = False,
) -> None:
    """Run the server. It creates or migrates its own database."""
    use_one_blas_thread()
    settings = load_settings(host=host)
    if no_key:
        _check_may_be_open(settings)

    try:
        listener = server.listen(host, port)
    except OSError as error:
        fail(f"Cannot listen on {host}, port {port}: {error.strerror}. Change --host or --port.")
    try:
        key = None if no_key else keys.api_key(settings)
        # Workers then find all in order, and a fault shows once and in words.
        with opened(settings) as context:
            location, notice = context.database.location, context.notice
    except (StoreError, OSError) as error:
        fail(str(error))

    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    url = f"http://{shown}:{listener.getsockname()[1]}"
    say(f"Anylight is starting on {url} (the console is at /, and the manual at /docs).")
    say(f"Database: {location}")
    say(notice or "Networks: YuNet and SFace.")
    if key is None:
        say("It needs no key: every program on this machine can call it, a proxy included.")
    else:
        say(f"Calls need the key, as {access.KEY_HEADER}. {keys.COMMAND} prints it.")
        # A container's first process may have a terminal, but the engine keeps a log of it.
        if sys.stdout.isatty() and os.getpid() != 1:
            say(f"This link signs the console in: {url}/#{urlencode({'key': key})}")
    if not server.run(settings, key, listener, workers):
        fail("The server could not start. The log above has the cause.")


def _check_may_be_open(settings: Settings) -> None:
    if not is_loopback(settings.host):
        fail(f"--no-key is for loopback only, and {settings.host} is not.", Exit.USAGE)
    for name in ("api_key", "door_key", "allowed_hosts"):
        if getattr(settings, name):
            fail(f"--no-key contradicts ANYLIGHT_{name.upper()}. Leave out one.", Exit.USAGE)
