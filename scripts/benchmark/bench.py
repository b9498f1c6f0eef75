"""What every part of a run works with."""

import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.benchmark import servers
from scripts.benchmark.calls import recognise
from scripts.benchmark.galleries import Galleries
from scripts.benchmark.photos import PEOPLE, Photos
from scripts.benchmark.report import Report
from scripts.benchmark.servers import Server


@dataclass
class Bench:
    photos: Photos
    galleries: Galleries
    scratch: Path
    data: Path | None
    models: Path | None
    release: Path | None
    """A checkout of an earlier release."""
    sizes: list[int]
    """Of the large galleries."""
    svm_sizes: list[int]
    effort: float
    """The share of the full number of requests to make."""
    report: Report

    def count(self, full: int, least: int = 1) -> int:
        return max(round(full * self.effort), least)

    def probes_with_faces(self, server: Server, full: int) -> list[tuple[str, bytes]]:
        """For a comparison that takes in a call that refuses a crop in which it finds none."""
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
    def server(self, size: int = PEOPLE) -> Iterator[Server]:
        with self.database(size) as folder, servers.anylight(folder, self.models) as server:
            yield server

    def peer(self) -> AbstractContextManager[Server | None]:
        return servers.opencv(self.models, self.scratch) if self.models else nullcontext()


def shows_a_face(server: Server, file: bytes) -> bool:
    return bool(server.answer(recognise(file))["faces"])
