"""Time, memory and accuracy as the gallery grows."""

import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from statistics import median

from anylight.gallery.names import DEFAULT_COLLECTION
from anylight.recognition.methods import Method
from scripts.benchmark import calls, servers
from scripts.benchmark.bench import HTTP, WAYS, Bench, Subject, answer
from scripts.benchmark.photos import FRAME, NEWCOMER, PEOPLE, as_camera_jpegs
from scripts.benchmark.report import figure, ms
from scripts.benchmark.timing import in_turns, medians

_Times = dict[tuple[str, str, int], float]
"""By work, way and size."""

_CROP = "`/recognize`, a crop"
_CHANGES = ("Enrolling a person", "Recognising after it", "Deleting a person", "Recognising again")
_START, _MEMORY = "Start to first answer, s", "Peak memory, MB"
_WRONG = "`light` probes wrong, %"


def run(bench: Bench) -> None:
    sizes = [PEOPLE, *bench.sizes]
    starts = {size: _start(bench, size) for size in sizes}
    with ExitStack() as stack:
        subjects = {size: stack.enter_context(bench.subject(size)) for size in sizes}
        times = _recognitions(bench, subjects) | _changes(bench, subjects)
        facts = {size: _facts(bench, subject) for size, subject in subjects.items()}
    for size in sizes:
        facts[size][_START] = starts[size]

    headings = ["People", *(f"{size:,}" for size in sizes)]
    rows = [
        [f"{work}, {way}", *(ms(times[work, way, size]) for size in sizes)]
        for work in dict.fromkeys(work for work, _, _ in times)
        for way in WAYS
    ]
    bench.report.table("Large galleries: median ms", headings, rows)
    rows = [[fact, *(figure(facts[size][fact]) for size in sizes)] for fact in facts[PEOPLE]]
    bench.report.table("Large galleries: make-up, accuracy, memory and start", headings, rows)
    _judge(bench, times, facts)


def _start(bench: Bench, size: int) -> float:
    first, starts = calls.recognise(bench.photos.crops(1)[0]), []
    with bench.database(size) as folder:
        for _ in range(bench.count(3)):
            with servers.anylight(folder) as server:
                server.client.send(first.request)
                starts.append(time.perf_counter() - server.launched)
    return median(starts)


def _recognitions(bench: Bench, subjects: dict[int, Subject]) -> _Times:
    crops = bench.photos.crops(bench.count(300))
    strangers = as_camera_jpegs(bench.photos.strangers, FRAME)
    sent = {
        _CROP: [calls.recognise(crop) for crop in crops],
        "`/recognize`, a frame": [calls.recognise(frame) for frame in bench.frames],
        "`/recognize`, a stranger's frame": [calls.recognise(frame) for frame in strangers],
        "`pa_ransac`": [calls.recognise(crop, Method.PA_RANSAC) for crop in crops[::10]],
    }
    return in_turns(
        {
            (work, way, size): subject.jobs(way, own)
            for work, own in sent.items()
            for way in WAYS
            for size, subject in subjects.items()
        }
    )


def _changes(bench: Bench, subjects: dict[int, Subject]) -> _Times:
    """From one image, which leaves the gallery's share of the time at its largest."""
    enrol, erase = calls.enrol(NEWCOMER, bench.photos.newcomer[:1]), calls.erase_person(NEWCOMER)
    times = defaultdict(list)
    for way in WAYS:
        for crop in bench.photos.crops(bench.count(25)):
            steps = enrol, calls.recognise(crop), erase, calls.recognise(crop)
            for size, subject in subjects.items():
                for work, call in zip(_CHANGES, steps, strict=True):
                    times[work, way, size].append(subject.time(way, call))
    return medians(times)


def _facts(bench: Bench, subject: Subject) -> dict[str, float]:
    names = subject.context.snapshots.current(DEFAULT_COLLECTION).keys
    sources = Counter(name.split()[0] for name in names)
    facts: dict[str, float] = {
        "Added from `lfw-singles`": sources["lfw"],
        "Added from the renderer": sources["rendered"],
    }
    if bench.photos.are_real:
        facts |= _accuracy(bench, subject)
    return facts | {_MEMORY: subject.server.megabytes(peak=True)}


def _accuracy(bench: Bench, subject: Subject) -> dict[str, float]:
    probes = bench.photos.some_probes(bench.count(len(bench.photos.probes)))
    wrong = named = misnamed = 0
    for person, crop in probes:
        faces = answer(subject.server, calls.recognise(crop).request)["faces"]
        wrong += not faces or faces[0]["candidates"][0]["person"] != person
        name = faces[0]["person"] if faces else None
        named += name == person
        misnamed += name not in (person, None)
    return {
        f"`light` probes wrong, of {len(probes):,}": wrong,
        _WRONG: 100 * wrong / len(probes),
        "`light` probes named rightly, %": 100 * named / len(probes),
        "`light` probes misnamed": misnamed,
    }


def _judge(bench: Bench, times: _Times, facts: dict[int, dict[str, float]]) -> None:
    """A gallery of another size is held to the targets of the next one up."""

    def growth(size: int, *works: str) -> float:
        large, small = (sum(times[work, HTTP, n] for work in works) for n in (size, PEOPLE))
        return large / small

    at_most, largest = bench.report.at_most, max(bench.sizes)
    for size in bench.sizes:
        bound = 2 if size <= 2000 else 3
        at_most(f"A crop among {size:,} people: against 38", growth(size, _CROP), bound)
        if bench.photos.are_real:
            loss = facts[size][_WRONG] - facts[PEOPLE][_WRONG]
            at_most(f"`light` among {size:,} people: worse than 38 by", loss, 0.5, " points")
    for change, works in ("Enrolling", _CHANGES[:2]), ("Deleting", _CHANGES[2:]):
        work = f"{change} among {largest:,}, and the next recognition: against 38"
        at_most(work, growth(largest, *works), 2)
    at_most(f"Peak memory with {largest:,} people", facts[largest][_MEMORY], 1500, " MB")
    for size, bound in (PEOPLE, 3), (largest, 10):
        at_most(f"Start to first answer with {size:,} people", facts[size][_START], bound, " s")
