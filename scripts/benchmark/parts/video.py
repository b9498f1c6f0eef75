"""`anylight watch`: how soon it names, its speed beside OpenCV's loop, and its memory."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from anylight.arrays import Array
from anylight.cli.terminal import warn
from anylight.client import Client
from anylight.client.replies import Track
from anylight.imaging.views import png
from anylight.watching.frames import Frame
from anylight.watching.watcher import Watcher
from scripts.benchmark import footage, servers
from scripts.benchmark.bench import Bench
from scripts.benchmark.footage import RATE
from scripts.benchmark.peer.opencv import OpenCvPipeline
from scripts.benchmark.report import figure
from scripts.benchmark.servers import Server

_ENROLLED = ("p1", "p2", "p4")
Clips = list[tuple[str, Path]]


def run(bench: Bench) -> None:
    folder = bench.data and bench.data / "clips"
    if not (folder and folder.is_dir() and bench.models):
        warn("'video' was not run. It needs `clips` among the data, and --models.")
        return
    clips = [(path.parent.name, path) for path in sorted(folder.glob("*/*"))]
    with (
        servers.anylight(bench.scratch / "video", bench.models) as server,
        Client(server.url, key=servers.KEY) as client,
    ):
        for person in _ENROLLED:
            clips.remove(first := next(clip for clip in clips if clip[0] == person))
            client.enroll(person, *map(png, footage.pictures_of(first[1])[::20]))
        rows = [
            *_delays(bench, client, clips),
            *_speeds(bench, server, clips, OpenCvPipeline(bench.models, bench.scratch)),
            *_hour(bench, server, clips),
        ]
    bench.report.table("`anylight watch`: 640×480 at 30 frames a second", ["", "Measured"], rows)


def _delays(bench: Bench, client: Client, clips: Clips) -> Iterator[list[str]]:
    """Each follows an empty room, and then somebody else, at varied points of the rhythm."""
    known = [(person, footage.pictures_of(path)) for person, path in clips if person in _ENROLLED]
    delays = []
    for number, (person, pictures) in enumerate(known):
        other = next(theirs for who, theirs in known if who != person)
        for before in [footage.vacated(pictures[0])] * len(other), other:
            delays.append(_delay(client, person, before[: RATE + 2 * number], pictures))
    label = f"From a face's first frame to its name, in {len(delays)} arrivals: median, worst"
    yield [label, f"{figure(median(delays))} s, {figure(max(delays))} s"]
    bench.report.at_most("`watch`: the longest wait for a name", max(delays), 1, " s")


def _delay(client: Client, person: str, before: list[Array], pictures: list[Array]) -> float:
    """The seconds of video, and those that the last call took."""
    took, names = 0.0, list[str | None]()

    def ask(frames: Sequence[bytes]) -> list[Track]:
        nonlocal took
        started = time.perf_counter()
        tracks = client.track(*frames).tracks
        took = time.perf_counter() - started
        return tracks

    watcher = Watcher(ask, lambda visit: names.append(visit.person))
    for number, picture in enumerate(before + pictures):
        watcher.see(Frame(number / RATE, picture.view))
        if person in names:
            return (number - len(before)) / RATE + took
    return float("inf")


def _speeds(
    bench: Bench, server: Server, clips: Clips, peer: OpenCvPipeline
) -> Iterator[list[str]]:
    """Somebody moves in every frame, so no still scene helps. The command's start counts too."""
    pictures = [*footage.pictures_of(path) for _, path in clips]
    video = footage.write(bench.scratch / "busy.mkv", pictures)
    ours, theirs = [], []
    for _ in range(bench.count(2)):
        started = time.perf_counter()
        people = [visit["person"] or "unknown" for _, visit in _watch(server, video)]
        halfway = time.perf_counter()
        faces = peer.faces_in(video)
        ours.append(len(pictures) / (halfway - started))
        theirs.append(len(pictures) / (time.perf_counter() - halfway))
    yield [f"Frames a second, over {len(pictures):,} busy frames", figure(median(ours))]
    yield ["The same for OpenCV's loop", figure(median(theirs))]
    yield ["Visits reported; faces that OpenCV embedded", f"{', '.join(people)}; {faces:,}"]
    ratio = median(ours) / median(theirs)
    bench.report.faster("`watch`: times the frames a second of OpenCV's loop", ratio, 4)


def _hour(bench: Bench, server: Server, clips: Clips) -> Iterator[list[str]]:
    """In each minute come somebody enrolled and a stranger."""
    pair = [next(p for who, p in clips if (who in _ENROLLED) == known) for known in (True, False)]
    visits = [*footage.pictures_of(path) for path in pair]
    empty = [footage.vacated(visits[0])] * (60 * RATE - len(visits))
    minute = footage.write(bench.scratch / "minute.mkv", visits + empty)
    minutes = bench.count(60, least=6)
    video = footage.repeat(minute, minutes, bench.scratch / "hour.mkv")
    started = time.perf_counter()
    sizes = [(servers.megabytes(pid), server.megabytes()) for pid, _ in _watch(server, video)]
    took = time.perf_counter() - started
    yield [
        f"{minutes} minutes with {2 * minutes} visits: reported, time",
        f"{len(sizes)}, {took:.0f} s",
    ]
    sixth = len(sizes) // 6
    for name, own in zip(("`watch`", "the server"), zip(*sizes, strict=True), strict=True):
        early, late = max(own[:sixth]), max(own[-sixth:])
        yield [f"MB of {name}: first sixth, last sixth", f"{figure(early)}, {figure(late)}"]
        bench.report.at_most(f"Memory of {name} over the video: growth", late / early, 1.05)


def _watch(server: Server, video: Path) -> Iterator[tuple[int, Any]]:
    """Each visit as it is printed, with the command's process id."""
    line = [sys.executable, "-m", "anylight", "watch", str(video), "--json"]
    env = os.environ | {"ANYLIGHT_URL": server.url, "ANYLIGHT_API_KEY": servers.KEY}
    with subprocess.Popen(line, env=env, stdout=subprocess.PIPE) as process:
        assert process.stdout
        yield from ((process.pid, json.loads(text)) for text in process.stdout)
    if process.returncode:
        raise RuntimeError(f"`anylight watch` ended with {process.returncode}.")
