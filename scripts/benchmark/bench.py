"""What every part of a run works with."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from anylight.gallery.context import Context
from anylight.gallery.warming import warm_up
from scripts.benchmark import servers
from scripts.benchmark.calls import Call, Request, recognise
from scripts.benchmark.galleries import Galleries, opened
from scripts.benchmark.photos import FRAME, PEOPLE, Photos, as_camera_jpegs
from scripts.benchmark.report import Report
from scripts.benchmark.servers import Server
from scripts.benchmark.timing import Job, seconds

HTTP, IN_PROCESS = WAYS = "over HTTP", "in process"


@dataclass(frozen=True)
class Subject:
    """One database, behind a server and open in this process too."""

    server: Server
    context: Context

    def time(self, way: str, call: Call) -> float:
        if way == HTTP:
            return seconds(self.server.client.send, call.request)
        return seconds(call.use_case, self.context)

    def jobs(self, way: str, calls: Iterable[Call]) -> list[Job]:
        return [partial(self.time, way, call) for call in calls]


@dataclass
class Bench:
    photos: Photos
    galleries: Galleries
    scratch: Path
    dlib_environment: Path | None
    clips: Path | None
    models: Path | None
    sizes: list[int]
    """Of the large galleries."""
    svm_sizes: list[int]
    effort: float
    """The share of the full number of requests to make."""
    report: Report

    def count(self, full: int, least: int = 1) -> int:
        return max(round(full * self.effort), least)

    @cached_property
    def frames(self) -> list[bytes]:
        return as_camera_jpegs(self.photos.scenes, FRAME)

    def probes_with_faces(self, server: Server, full: int) -> list[tuple[str, bytes]]:
        """For a comparison that takes in /clean, which refuses a crop in which it finds none."""
        probes = self.photos.some_probes(self.count(full, least=5))
        return [probe for probe in probes if shows_a_face(server, probe[1])]

    @contextmanager
    def database(self, size: int = PEOPLE) -> Iterator[Path]:
        """A data directory to use up."""
        with TemporaryDirectory(dir=self.scratch) as folder:
            shutil.copytree(self.galleries.built(size), folder, dirs_exist_ok=True)
            os.sync()  # Or the first write that is timed would wait for the copy.
            yield Path(folder)

    @contextmanager
    def subject(self, size: int = PEOPLE) -> Iterator[Subject]:
        with self.database(size) as folder, opened(folder) as context:
            warm_up(context)
            with servers.anylight(folder) as server:
                yield Subject(server, context)

    def dlib(self) -> AbstractContextManager[Server | None]:
        if self.dlib_environment is None:
            return nullcontext()
        for name, files in self.photos.enrolled.items():
            (folder := self.scratch / "people" / name).mkdir(parents=True, exist_ok=True)
            for number, file in enumerate(files):
                (folder / str(number)).write_bytes(file)
        return servers.dlib(self.dlib_environment, self.scratch / "people")


def shows_a_face(server: Server, file: bytes) -> bool:
    return bool(answer(server, recognise(file).request)["faces"])


def answer(server: Server, request: Request) -> Any:
    return json.loads(server.client.send(request))
