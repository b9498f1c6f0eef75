"""Requests a second from 16 clients, beside OpenCV's pipeline on the same cores."""

import os
from contextlib import ExitStack
from itertools import cycle, islice

import numpy as np

from scripts.benchmark.bench import Bench
from scripts.benchmark.calls import Request, recognise
from scripts.benchmark.galleries import VISITORS
from scripts.benchmark.load import Tally
from scripts.benchmark.photos import FRAME, as_camera_jpegs
from scripts.benchmark.report import figure, ms

_CLIENTS = 16
_TURNS = 5
_OURS = "Anylight"


def run(bench: Bench) -> None:
    cores = os.process_cpu_count() or 1
    inputs = {
        "one face": bench.photos.frames,
        "no face": as_camera_jpegs(bench.photos.rooms, FRAME),
    }
    tallies: dict[tuple[str, str], Tally] = {}
    with ExitStack() as stack:
        running = {_OURS: [stack.enter_context(bench.server())]}
        # Each has a port of its own, as on one a single worker may take every connection.
        peers = [peer for _ in range(2 * cores) if (peer := stack.enter_context(bench.peer()))]
        if peers:
            running |= {f"OpenCV, {n} processes": peers[:n] for n in (cores, 2 * cores)}
        for kind, files in inputs.items():
            sent = [recognise(file, collection=VISITORS) for file in files]
            queues = _dealt(list(islice(cycle(sent), bench.count(160, least=_CLIENTS))))
            for turn in range(1 + bench.count(_TURNS)):
                for name, own in running.items():
                    # The first turn warms every worker, and is not counted.
                    tally = tallies.setdefault((kind, name), Tally()) if turn else Tally()
                    tally.burst(own, queues)

    headings = ["640×480", "Server", "Requests a second", "Median ms", "99th centile ms", "Errors"]
    rows = [
        [*key, figure(one.rate), *map(ms, np.percentile(one.times, [50, 99])), figure(one.errors)]
        for key, one in tallies.items()
    ]
    report = bench.report
    report.table(f"{_CLIENTS} clients at once: `/recognize`, 38 people", headings, rows)
    for kind in inputs:
        best = max((tallies[kind, name].rate for name in running if name != _OURS), default=None)
        lead = best and tallies[kind, _OURS].rate / best
        report.faster(f"{_CLIENTS} clients, {kind}: times OpenCV's best rate", lead, 2)
    errors = sum(tallies[kind, _OURS].errors for kind in inputs)
    report.at_most(f"{_CLIENTS} clients: errors", errors, 0, "")


def _dealt(requests: list[Request]) -> list[list[Request]]:
    return [requests[client::_CLIENTS] for client in range(_CLIENTS)]
