"""The Python client and the command line, beside the HTTP calls that they make."""

import subprocess
import sys
import time
from pathlib import Path

from anylight.cli.terminal import Exit
from anylight.client import Client
from scripts.benchmark import servers
from scripts.benchmark.bench import Bench
from scripts.benchmark.calls import recognise, request
from scripts.benchmark.galleries import VISITORS
from scripts.benchmark.report import ABSENT, figure, ms
from scripts.benchmark.servers import Server
from scripts.benchmark.timing import in_turns, jobs

_ANSWERED = (0, Exit.FAILED, Exit.UNKNOWN)
"""Some photos are refused, and some faces are unknown."""


def run(bench: Bench) -> None:
    with bench.server() as server:
        _client(bench, server)
        rows = _commands(bench, server)
    bench.report.table("The command line, with its start", ["Command", "Seconds"], rows)


def _client(bench: Bench, server: Server) -> None:
    frames = bench.photos.frames[: bench.count(50)]
    with Client(server.url, collection=VISITORS, key=servers.KEY) as client:
        work = {
            "`/recognize`, a frame": (
                server.jobs(recognise(frame, collection=VISITORS) for frame in frames),
                jobs(client.recognize, frames),
            ),
            "`GET /people`": (
                server.jobs([request("GET /people", collection=VISITORS)] * len(frames)),
                jobs(lambda _: list(client.people()), frames),
            ),
        }
        rows = [
            [label, *map(ms, in_turns(dict(enumerate(sides))).values())]
            for label, sides in work.items()
        ]
    bench.report.table("The client: median ms", ["Call", "Bare HTTP", "`Client`"], rows)


def _commands(bench: Bench, server: Server) -> list[list[str]]:
    people, frames = bench.scratch / "people", bench.scratch / "frames"
    visitors = list(bench.photos.visitors.items())[: bench.count(38)]
    photos = [file for name, files in visitors for file in _saved(files, people / name)]
    one, *others = _saved(bench.photos.frames[: bench.count(50, least=2)], frames)
    archive, copy = bench.scratch / "export.zip", bench.scratch / "copy"
    of_all = f"{len(visitors)} people, {len(photos)} photos"

    def timed(*words: object, folder: Path = server.data_dir) -> str:
        line = [sys.executable, "-m", "anylight", *map(str, words)]
        variables = servers.environment(folder, bench.models) | {"ANYLIGHT_URL": server.url}
        started = time.perf_counter()
        done = subprocess.run(line, env=variables, capture_output=True, text=True)
        if done.returncode not in _ANSWERED:
            raise RuntimeError(f"{' '.join(line)} failed:\n{done.stderr}")
        return figure(time.perf_counter() - started)

    return [
        [f"`enroll`, {of_all}", timed("enroll", "-c", "folder", people)],
        ["`recognize`, a frame", timed("recognize", "-c", VISITORS, one)],
        [f"`recognize`, {1 + len(others)} frames", timed("recognize", "-c", VISITORS, frames)],
        ["`compare`", timed("compare", one, others[0])],
        ["`people`", timed("people")],
        [f"`export`, {of_all}", timed("export", "--collection", "folder", archive)],
        ["`import` of that", timed("import", archive, folder=copy)],
        ["`serve`, to rebuild that as an upgrade does", _rebuilding(copy, bench.models)],
    ]


def _rebuilding(folder: Path, models: Path | None) -> str:
    if not models:
        return ABSENT
    with servers.anylight(folder, None):
        pass
    with servers.anylight(folder, models) as server:
        return figure(time.perf_counter() - server.launched)


def _saved(files: list[bytes], folder: Path) -> list[Path]:
    folder.mkdir(parents=True)
    paths = [folder / f"{number}.jpg" for number in range(len(files))]
    for path, file in zip(paths, files, strict=True):
        path.write_bytes(file)
    return paths
