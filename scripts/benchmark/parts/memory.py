"""The server's memory over a long run of mixed requests."""

from collections.abc import Iterator
from itertools import chain, islice
from random import Random

from scripts.benchmark import calls
from scripts.benchmark.bench import Bench
from scripts.benchmark.calls import Request, request
from scripts.benchmark.galleries import WHOLE
from scripts.benchmark.load import Tally
from scripts.benchmark.photos import TWELVE_MEGAPIXELS, as_camera_jpegs
from scripts.benchmark.report import figure
from scripts.benchmark.servers import Server

_REQUESTS, _CLIENTS, _STAGES = 20_000, 4, 10
_WARM_UP_STAGES = 2

_Visit = list[Request]
"""Requests that belong together, in order."""


def run(bench: Bench) -> None:
    share = bench.count(_REQUESTS // _CLIENTS // _STAGES)
    tally, sizes = Tally(), []
    with bench.server() as server:
        server.client.send(calls.TRAIN)
        mix = _mix(bench, server)
        streams = [chain.from_iterable(_visits(bench, mix, n)) for n in range(_CLIENTS)]
        for _ in range(_STAGES):
            tally.burst([server], [list(islice(stream, share)) for stream in streams])
            sizes.append(server.megabytes())
    counts = [f"{share * _CLIENTS * (1 + stage):,}" for stage in range(_STAGES)]
    report = bench.report
    report.table(
        "Memory over mixed requests", ["Requests", *counts], [["Resident MB", *map(figure, sizes)]]
    )
    growth = 100 * (sizes[-1] / sizes[_WARM_UP_STAGES - 1] - 1)
    work = f"Memory from request {counts[_WARM_UP_STAGES - 1]} to {counts[-1]}: growth"
    report.at_most(work, growth, 5, "%")
    report.at_most(f"{counts[-1]} mixed requests: errors", tally.errors, 0, "")


def _mix(bench: Bench, server: Server) -> list[tuple[int, list[Request]]]:
    """Each kind of request that changes nothing, with how many in 1,000 visits it makes."""
    probes = bench.probes_with_faces(server, 500)
    crops, names = [crop for _, crop in probes], bench.photos.enrolled
    photos = as_camera_jpegs(bench.photos.scenes[:1], TWELVE_MEGAPIXELS)
    return [
        (400, [calls.recognise(crop) for crop in crops]),
        (80, [calls.recognise(crop, method="pa_ransac") for crop in crops]),
        (80, [calls.recognise(crop, method="svm") for crop in crops]),
        (50, [calls.recognise(crop, explain=True) for crop in crops]),
        (48, [calls.recognise(frame) for frame in bench.photos.frames]),
        (2, [calls.recognise(photo) for photo in photos]),
        (100, [calls.verify(crop, name) for name, crop in probes]),
        (80, [request("POST /clean", crop) for crop in crops]),
        (50, [request(f"GET /people/{name}{part}") for name in names for part in ("", "/basis")]),
        (30, [request("GET /people"), request("GET /collections"), calls.HEALTH]),
        (60, [calls.recognise(crop[:1000], status=422) for crop in crops]),
        (10, [request("GET /metrics")]),
    ]


def _visits(bench: Bench, mix: list[tuple[int, list[Request]]], client: int) -> Iterator[_Visit]:
    """The rest enrol and delete somebody new, in a collection whose SVM is not in use."""
    random = Random(client)
    weights = [weight for weight, _ in mix]
    kinds = [*(own for _, own in mix), None]
    while True:
        if own := random.choices(kinds, [*weights, 1000 - sum(weights)])[0]:
            yield [random.choice(own)]
        else:
            name, crop = f"visitor-{random.getrandbits(64)}", random.choice(bench.photos.newcomer)
            yield [
                calls.enrol(name, crop, collection=WHOLE),
                calls.erase_person(name, collection=WHOLE),
            ]
