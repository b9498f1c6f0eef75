"""Checks on the arguments of commands."""

from pathlib import Path

import typer

from anylight.cli.terminal import plain
from anylight.paths import exists


def existing(given: Path | list[Path] | None) -> Path | list[Path] | None:
    """Stand in for Typer's `exists=True`, which takes a path in a locked folder for missing."""
    for path in [given] if isinstance(given, Path) else given or []:
        try:
            if not exists(path):
                raise typer.BadParameter(f"'{plain(path)}' does not exist.")
        except OSError as error:
            raise typer.BadParameter(f"'{plain(path)}' cannot be read: {error.strerror}.") from None
    return given
