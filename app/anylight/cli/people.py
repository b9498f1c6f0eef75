"""`anylight people`."""

from typing import Annotated

import typer

from anylight.cli import remote
from anylight.cli.terminal import table, warn


def people(
    search: Annotated[str, typer.Argument(description="Only names that contain this.")] = "",
    as_json: remote.AsJson = False,
    collection: remote.Collection = "default",
    url: remote.Url = None,
) -> None:
    """List who is enrolled."""
    with remote.connect(url, collection) as client:
        found = list(client.people(search))
    if as_json:
        remote.print_json([person.model_dump(mode="json") for person in found])
    elif found:
        rows = [(it.name, len(it.images), it.created_at.astimezone().date(), it.id) for it in found]
        table(["Name", "Photos", "Enrolled", "Id"], rows)
    elif search:
        warn(f"No name in '{collection}' contains '{search}'.")
    else:
        warn(f"Nobody is enrolled in '{collection}'.")
