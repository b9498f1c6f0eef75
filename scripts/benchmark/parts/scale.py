"""Time, memory and accuracy as the gallery grows."""

import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from statistics import median

from scripts.benchmark import calls, servers
from scripts.benchmark.bench import Bench
from scripts.benchmark.calls import recognise, request
from scripts.benchmark.photos import NEWCOMER, PEOPLE, at_the_door
from scripts.benchmark.report import figure, ms
from scripts.benchmark.servers import Server
from scripts.benchmark.timing import in_turns, medians

_Times = dict[tuple[str, int], float]
"""By work and size."""

_STRANGERS = ("A stranger's frame, ms", "A stranger at a door, ms")
_CHANGES = ("Enrolling, ms", "Recognising after it, ms", "Deleting, ms", "Recognising again, ms")
_START, _MEMORY = "Start to first answer, s", "Peak memory, MB"


def run(bench: Bench) -> None:
    sizes = [PEOPLE, *bench.sizes]
    starts = {size: _start(bench, size) for size in sizes}
    with ExitStack() as stack:
        running = {size: stack.enter_context(bench.server(size)) for size in sizes}
        times = _reads(bench, running) | _changes(bench, running)
        facts = {size: _facts(bench, one) | {_START: starts[size]} for size, one in running.items()}

    works = dict.fromkeys(work for work, _ in times)
    rows = [[work, *(ms(times[work, size]) for size in sizes)] for work in works]
    rows += [[fact, *(figure(facts[size][fact]) for size in sizes)] for fact in facts[PEOPLE]]
    bench.report.table("Large collections", ["People", *(f"{size:,}" for size in sizes)], rows)
    at_most, largest = bench.report.at_most, max(sizes)
    for work in _STRANGERS:
        growth = times[work, largest] / times[work, PEOPLE]
        at_most(f"{work.removesuffix(', ms')} among {largest:,}: against 38", growth, 1.3)
    at_most(f"Peak memory with {largest:,} people", facts[largest][_MEMORY], 900, " MB")
    at_most(f"Start to first answer with {largest:,} people", starts[largest], 4, " s")


def _start(bench: Bench, size: int) -> float:
    first, starts = recognise(bench.photos.crops(1)[0]), []
    with bench.database(size) as folder:
        for _ in range(bench.count(3)):
            with servers.anylight(folder, bench.models) as server:
                server.client.send(first)
                starts.append(time.perf_counter() - server.launched)
    return median(starts)


def _reads(bench: Bench, running: dict[int, Server]) -> _Times:
    crops, few = bench.photos.crops(bench.count(200)), bench.count(100)
    strangers = bench.photos.frames[:few], at_the_door(bench.photos.strangers[:few])
    sent = {
        "A crop of somebody enrolled, ms": [recognise(crop) for crop in crops],
        **{work: [*map(recognise, own)] for work, own in zip(_STRANGERS, strangers, strict=True)},
        "`pa_ransac`, ms": [recognise(crop, method="pa_ransac") for crop in crops[::10]],
        "Searching the people, ms": [request("GET /people", search="e1")] * bench.count(20),
    }
    return in_turns(
        {(work, n): server.jobs(own) for work, own in sent.items() for n, server in running.items()}
    )


def _changes(bench: Bench, running: dict[int, Server]) -> _Times:
    """From one image, which leaves the gallery's share of the time at its largest."""
    enrol, erase = calls.enrol(NEWCOMER, bench.photos.newcomer[0]), calls.erase_person(NEWCOMER)
    times = defaultdict(list)
    for crop in bench.photos.crops(bench.count(20)):
        steps = enrol, recognise(crop), erase, recognise(crop)
        for size, server in running.items():
            for work, sent in zip(_CHANGES, steps, strict=True):
                times[work, size].append(server.time(sent))
    return medians(times)


def _facts(bench: Bench, server: Server) -> dict[str, float]:
    rendered = server.answer(request("GET /people", search="rendered", limit=1))["total"]
    accuracy = _accuracy(bench, server) if bench.photos.are_real else {}
    return {"Rendered heads among them": rendered, **accuracy, _MEMORY: server.megabytes(peak=True)}


def _accuracy(bench: Bench, server: Server) -> dict[str, float]:
    probes = bench.photos.some_probes(bench.count(1000))
    outcomes: Counter[str] = Counter()
    for person, crop in probes:
        name = next((face["person"] for face in server.answer(recognise(crop))["faces"]), None)
        outcomes["named" if name == person else "misnamed" if name else "unknown"] += 1
    return {f"Of {len(probes):,} crops: {kind}": outcomes[kind] for kind in ("named", "misnamed")}
