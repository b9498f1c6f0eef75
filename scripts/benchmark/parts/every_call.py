"""Every call over HTTP, on small and large inputs, with 38 people."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from anylight.evaluation.door import DoorFrame, Walk
from anylight.imaging.decoding import decode
from scripts.benchmark import calls
from scripts.benchmark.bench import Bench
from scripts.benchmark.calls import Request, request
from scripts.benchmark.galleries import VISITORS
from scripts.benchmark.photos import NEWCOMER, TWELVE_MEGAPIXELS, as_camera_jpegs, jpeg_of
from scripts.benchmark.report import ms
from scripts.benchmark.servers import Server
from scripts.benchmark.timing import in_turns, medians


def run(bench: Bench) -> None:
    large = as_camera_jpegs(bench.photos.visits[:2], TWELVE_MEGAPIXELS)
    with bench.server() as server:
        server.client.send(calls.TRAIN)
        reads = _of_pictures(bench, server, large) | _of_people(bench, server)
        times = in_turns({label: server.jobs(sent) for label, sent in reads.items()})
        written = defaultdict(list)
        for _ in range(bench.count(7)):
            for label, sent in _writes(bench, server, large[0]):
                written[label].append(server.time(sent))
    rows = [[label, ms(taken)] for label, taken in (times | medians(written)).items()]
    bench.report.table("Every call: 38 people", ["Call", "Median ms"], rows)


def _of_pictures(bench: Bench, server: Server, large: list[bytes]) -> dict[str, list[Request]]:
    probes, few = bench.probes_with_faces(server, 100), bench.count(5)
    crops, frames = [crop for _, crop in probes], bench.photos.frames[: bench.count(30, least=2)]
    pairs = pairwise(frames)
    return {
        "`/recognize`, a crop": [calls.recognise(crop) for crop in crops],
        "The same with `explain`": [calls.recognise(crop, explain=True) for crop in crops],
        **{
            f"The same by `{method}`": [calls.recognise(crop, method=method) for crop in crops]
            for method in ("relit", "pa_ransac", "svm")
        },
        "`/verify`, a crop": [calls.verify(crop, name) for name, crop in probes],
        "`/compare`, two frames": [request("POST /compare", *pair) for pair in pairs],
        "`/compare`, 12 megapixels": [request("POST /compare", *large)] * few,
        "`/track`, 6 frames": _walks(bench, 6, bench.count(10)),
        "`/track`, 60 frames": _walks(bench, 60, bench.count(3)),
        "`/clean`, a crop": [request("POST /clean", crop) for crop in crops],
        "`/clean`, 12 megapixels": [request("POST /clean", large[0], collection=VISITORS)] * few,
        "`/preview`, 12 megapixels": [request("POST /preview", large[0], max_side=1280)] * few,
    }


def _walks(bench: Bench, frames: int, count: int) -> list[Request]:
    chance = Random(0)
    portraits = bench.photos.portraits[:count]
    walks = (Walk(DoorFrame.drawn(chance), frames)(decode(file)) for file in portraits)
    return [request("POST /track", *map(jpeg_of, walk), collection=VISITORS) for walk in walks]


def _of_people(bench: Bench, server: Server) -> dict[str, list[Request]]:
    names = list(bench.photos.enrolled)[: bench.count(38)]
    return {
        "`GET /people`": [request("GET /people")] * len(names),
        "`GET /people/{person}`": [request(f"GET /people/{name}") for name in names],
        "`GET /people/{person}/basis`": [request(f"GET /people/{name}/basis") for name in names],
        "`GET /images/{id}`": [request(f"GET /images/{_image_of(server, n)}") for n in names],
        "`GET /collections`": [request("GET /collections")] * len(names),
        "`GET /health`": [calls.HEALTH] * len(names),
        "`GET /metrics`": [request("GET /metrics")] * len(names),
    }


def _writes(bench: Bench, server: Server, large: bytes) -> Iterator[tuple[str, Request]]:
    """A round that leaves the gallery as it was. Each call is made before the next is drawn."""
    crops = bench.photos.newcomer
    for label, file in ("a crop", crops[0]), ("12 megapixels", large):
        yield f"`/enroll`, {label}", calls.enrol(NEWCOMER, file)
        yield f"`DELETE /people/{{person}}`, {label}", calls.erase_person(NEWCOMER)
    yield f"`/enroll`, {len(crops)} crops", calls.enrol(NEWCOMER, *crops)
    image = _image_of(server, NEWCOMER)
    yield "`DELETE /images/{id}`", request(f"DELETE /images/{image}", status=204)
    yield "`PATCH /people/{person}`", request(f"PATCH /people/{NEWCOMER}", json={"name": "renamed"})
    server.client.send(calls.erase_person("renamed"))
    yield "`/train`", calls.TRAIN
    yield "`PUT /collections/{name}`", request("PUT /collections/new", status=201)
    yield "`DELETE /collections/{name}`", request("DELETE /collections/new", status=204)


def _image_of(server: Server, name: str) -> str:
    return str(server.answer(request(f"GET /people/{name}"))["images"][-1]["id"])
