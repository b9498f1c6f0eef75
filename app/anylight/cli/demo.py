"""`anylight demo`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from anylight.cli import remote
from anylight.cli.terminal import fail, say


def demo(
    folder: Annotated[
        Path, typer.Argument(file_okay=False, description="Where to leave pictures to try.")
    ] = Path("demo"),
    url: remote.Url = None,
) -> None:
    """Enrol rendered people, and leave pictures to try. They go in the collection `demo`."""
    with remote.connect(url) as client:
        made = client.demo()
        probes = {folder / Path(name).name: client.demo_probe(name) for name in made.probes}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, png in probes.items():
            path.write_bytes(png)
    except OSError as error:
        fail(f"{error.filename or folder} cannot be written: {error.strerror}.")
    name = made.collection.name
    say(f"Enrolled {', '.join(made.people)} in the collection '{name}'.")
    say(f"Left {', '.join(path.name for path in probes)} in {folder}.")
    say(f"Open {client.url}/?collection={name} or try:")
    words = ["anylight", "recognize", "-c", name, *(["--url", client.url] if url else [])]
    say("  " + shlex.join([*words, str(next(iter(probes)))]))
