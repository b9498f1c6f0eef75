"""How every command speaks: results on stdout, progress and errors on stderr."""

import math
import re
import sys
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NoReturn

import typer
lazy from rich import progress
lazy from rich.cells import cell_len
lazy from rich.console import Console
lazy from rich.progress import Progress

# What moves the cursor or reorders a line, and the bytes of a file name that are not text.
_NOT_PRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Exit(IntEnum):
    FAILED = 1
    USAGE = 2
    NO_SERVER = 3
    NO_ACCESS = 4
    UNKNOWN = 5


def plain(text: object) -> str:
    """Text that a terminal shows and does not obey. Give it to Rich as `Text`, never as markup."""
    return _NOT_PRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def say(message: str) -> None:
    typer.echo(plain(message))


def warn(message: str) -> None:
    typer.echo(plain(message), err=True)


def fail(message: str, code: Exit = Exit.FAILED) -> NoReturn:
    warn(message)
    raise typer.Exit(code)


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def rounded_down(confidence: float) -> str:
    """So that a near miss never reads as the threshold."""
    return f"{math.floor(1000 * confidence + 1e-9) / 1000:.3f}"


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns. A row is one line, never cut or folded, so that grep works on it."""
    lines = [[plain(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        cells = (cell + " " * (w - cell_len(cell)) for cell, w in zip(line, widths, strict=True))
        typer.secho("  ".join(cells).rstrip(), bold=True if number == 0 else None)


def progress_bar(*, under_results: bool = False) -> Progress:
    """A bar that shows on a terminal only, and goes when it is done.

    With `under_results`, what `say` prints on the terminal meanwhile goes above it.
    """
    console = Console(stderr=True)
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=under_results and sys.stdout.isatty(),
        disable=not console.is_terminal,
    )
