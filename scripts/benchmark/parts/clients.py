"""Requests a second from 16 clients, beside dlib on the same cores."""

import os
from contextlib import ExitStack
from itertools import cycle, islice

import numpy as np

from scripts.benchmark import calls, servers
from scripts.benchmark.bench import Bench
from scripts.benchmark.calls import Request
from scripts.benchmark.load import Tally
from scripts.benchmark.report import figure, ms

_CLIENTS = 16
_TURNS = 5
_DEFAULT = "Anylight"


def run(bench: Bench) -> None:
    cores = len(os.sched_getaffinity(0))
    in_workers, peer = f"Anylight, `--workers {cores}`", f"dlib, {cores} processes"
    inputs = {
        "Crops": bench.photos.crops(bench.count(400, least=_CLIENTS)),
        "Frames": list(islice(cycle(bench.frames), bench.count(128, least=_CLIENTS))),
    }
    tallies: dict[tuple[str, str], Tally] = {}
    with bench.database() as folder, ExitStack() as stack:
        running = {_DEFAULT: [stack.enter_context(servers.anylight(folder))]}
        running[in_workers] = [stack.enter_context(servers.anylight(folder, cores))]
        # On one port, a single worker may take every connection, which would halve dlib's rate.
        if dlib := [server for _ in range(cores) if (server := stack.enter_context(bench.dlib()))]:
            running[peer] = dlib
        for kind, files in inputs.items():
            ours = [calls.recognise(file).request for file in files]
            theirs = [calls.request("POST /recognize", f, crop=kind == "Crops") for f in files]
            for turn in range(1 + bench.count(_TURNS)):
                for name, own in running.items():
                    # The first turn warms every worker, and is not counted.
                    tally = tallies.setdefault((kind, name), Tally()) if turn else Tally()
                    tally.burst(own, _dealt(theirs if name == peer else ours))

    headings = ["Input", "Server", "Requests a second", "Median ms", "99th centile ms", "Errors"]
    rows = [
        [*key, figure(one.rate), *map(ms, np.percentile(one.times, [50, 99])), figure(one.errors)]
        for key, one in tallies.items()
    ]
    report = bench.report
    report.table(f"{_CLIENTS} clients at once: `/recognize`, 38 people", headings, rows)
    for kind in inputs:
        best = max(_DEFAULT, in_workers, key=lambda name: tallies[kind, name].rate)
        lead = tallies[kind, best].rate / tallies[kind, peer].rate if dlib else None
        report.faster(f"{_CLIENTS} clients, {kind.lower()}: {best} against dlib's rate", lead, 2)
    errors = sum(tally.errors for (_, name), tally in tallies.items() if name != peer)
    report.at_most(f"{_CLIENTS} clients: errors", errors, 0, "")


def _dealt(requests: list[Request]) -> list[list[Request]]:
    return [requests[n::_CLIENTS] for n in range(_CLIENTS)]
