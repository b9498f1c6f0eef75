"""`anylight watch`."""

import json
import math
import signal
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer
lazy import cv2
lazy import numpy as np

from anylight.cli import remote
from anylight.cli.environment import require
from anylight.cli.terminal import Exit, fail, warn
lazy from anylight.cli.visit_table import VisitTable
lazy from anylight.client import Client
lazy from anylight.watching.asking import Asker
lazy from anylight.watching.decoding import SourceError
lazy from anylight.watching.frames import jpeg
lazy from anylight.watching.keeping import keep
lazy from anylight.watching.live import open_source
lazy from anylight.watching.visits import Visit
lazy from anylight.watching.watcher import Watcher
lazy from anylight.watching.webhook import Webhook


def watch(
    source: Annotated[
        str,
        typer.Argument(
            envvar="WATCH_SOURCE",
            metavar="SOURCE",
            description="A video file, an RTSP or HTTP stream, or a camera's number.",
        ),
    ],
    as_json: Annotated[
        bool, typer.Option("--json", description="Print a line of JSON for each visit.")
    ] = False,
    webhook: Annotated[
        str | None,
        typer.Option(
            envvar="WATCH_WEBHOOK", metavar="URL", description="Post each visit there, as JSON."
        ),
    ] = None,
    save_unknown: Annotated[
        Path | None,
        typer.Option(
            file_okay=False,
            metavar="DIR",
            description="Keep the best frame of each unknown visit there.",
        ),
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(ge=0.99, le=1, description="Below this, a visit is unknown.")
    ] = 0.99,
    insecure: Annotated[
        bool,
        typer.Option(
            "--insecure", description="Take any certificate from a camera, except for HLS."
        ),
    ] = False,
    collection: remote.Collection = "default",
    url: remote.Url = None,
) -> None:
    """Report each visit in a video once: a name as soon as it is sure, or else unknown."""
    require("av", "watch", "`anylight watch`")

    cv2.setNumThreads(1)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        try:
            hook = stack.enter_context(closing(Webhook(webhook, warn))) if webhook else None
        except ValueError as error:
            fail(str(error), Exit.USAGE)
        if save_unknown:
            _make_folder(save_unknown)
        client = stack.enter_context(remote.connect(url, collection))
        video = watcher = None
        try:
            video = open_source(source, warn, insecure=insecure)
            stack.enter_context(closing(video.frames))
            if not video.live:
                _check_the_server(client)
            table = stack.enter_context(VisitTable(video, rows=not as_json))

            def report(visit: Visit) -> None:
                record = _record(visit, save_unknown)
                if as_json:
                    typer.echo(json.dumps(record))
                table.add(visit)
                if hook:
                    hook.send(record)

            ask = Asker(client, warn)
            watcher = Watcher(ask, report, live=video.live, min_confidence=min_confidence)
            for frame in video.frames:
                watcher.see(frame)
                table.show(frame.time, watcher.visits)
            watcher.finish()
        except SourceError as error:
            fail(str(error))
        except KeyboardInterrupt:
            # It is the usual way to end a live source.
            if video and not video.live:
                raise
        finally:
            if watcher:
                watcher.stop()


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        fail(f"{folder} cannot be made: {error.strerror}.")


def _check_the_server(client: Client) -> None:
    """A wrong address should end the command at once. Only a live source has cause to wait."""
    client.track(jpeg(np.zeros((8, 8, 3), np.uint8)))


def _record(visit: Visit, folder: Path | None) -> dict[str, object]:
    record: dict[str, object] = {
        "visit": visit.number,
        "person": visit.person,
        "person_id": visit.person_id,
        "confidence": math.floor(1e6 * visit.confidence) / 1e6,
        "start": round(visit.start, 3),
        "end": round(visit.end, 3),
    }
    if visit.person is None:
        record["reason_code"] = visit.reason_code
        if folder:
            try:
                record["file"] = str(keep(visit, folder))
            except OSError as error:
                warn(f"Visit {visit.number} cannot be saved in {folder}: {error.strerror}.")
    return record
