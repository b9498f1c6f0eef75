"""The table of `anylight watch`: a row for each visit, above a line that says what goes on."""

import math
import sys
import time
from collections.abc import Sequence
from typing import Self

import typer
from rich import progress
from rich.console import Console

from anylight.cli.terminal import plain
from anylight.watching.decoding import Video
from anylight.watching.visits import Visit

_ROW = "{:<5}  {:<19}  {:<19}  {:<10}  {}"


class VisitTable:
    """Rows are only ever added, so that it reads as well from a pipe as on a terminal."""

    def __init__(self, video: Video, rows: bool) -> None:
        self._live, self._rows = video.live, rows
        console = Console(stderr=True)
        bar = progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn()
        self._status = progress.Progress(
            *((progress.SpinnerColumn(),) if video.live else bar),
            progress.TextColumn("{task.description}", markup=False),
            console=console,
            transient=True,
            refresh_per_second=4,
            redirect_stdout=sys.stdout.isatty(),
            disable=not console.is_terminal,
        )
        self._task = self._status.add_task("", total=video.seconds)

    def __enter__(self) -> Self:
        if self._rows:
            typer.secho(_ROW.format("Visit", "Start", "End", "Confidence", "Person"), bold=True)
        self._status.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._status.stop()

    def add(self, visit: Visit) -> None:
        if not self._rows:
            return
        # Rounded down, so that a near miss never reads as the threshold.
        confidence = f"{math.floor(1000 * visit.confidence + 1e-9) / 1000:.3f}"
        times = map(self._clock, (visit.start, visit.end))
        print(_ROW.format(visit.number, *times, confidence, _name(visit)), flush=True)

    def show(self, now: float, visits: Sequence[Visit]) -> None:
        present = ", ".join(_name(visit) for visit in visits if visit.in_view)
        self._status.update(
            self._task, completed=now, description=f"In view: {present or 'nobody'}"
        )

    def _clock(self, seconds: float) -> str:
        if self._live:
            return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(seconds))
        minutes, tenths = divmod(round(10 * seconds), 600)
        return f"{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}"


def _name(visit: Visit) -> str:
    return plain(visit.person or "unknown")
