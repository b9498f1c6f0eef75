"""`anylight train`."""

from contextlib import suppress
from threading import Event, Thread

lazy from rich.progress import Progress

from anylight.cli import remote
from anylight.cli.terminal import counted, progress_bar, say
lazy from anylight.client import AnylightError, Client

_POLL_SECONDS = 0.5


def train(collection: remote.Collection = "default", url: remote.Url = None) -> None:
    """Bring the SVM up to date. The other methods need no training."""
    over = Event()
    with remote.connect(url, collection) as client, progress_bar() as bar:
        Thread(target=_follow, args=(client, bar, over), daemon=True).start()
        try:
            report = client.train()
        finally:
            over.set()
    summary = report.collection
    held = f"{counted(summary.people, 'person', 'people')}, {counted(summary.images, 'photo')}"
    done = f"was trained in {report.seconds:.1f} s" if report.trained else "needs no training"
    say(f"'{summary.name}' {done}: {held}.")


def _follow(client: Client, bar: Progress, over: Event) -> None:
    task = bar.add_task("Training", total=None)
    # Whatever fails here fails the training's own call too, which reports it.
    with suppress(AnylightError):
        while not over.wait(_POLL_SECONDS):
            if now := client.show_collection().progress:
                bar.update(task, description=now.stage.title(), completed=now.done, total=now.total)
