"""Every call, over HTTP and in process, with 38 people."""

from collections import defaultdict
from collections.abc import Iterator

from anylight.gallery import people
from anylight.gallery.context import Context
from anylight.gallery.names import DEFAULT_COLLECTION
from anylight.recognition.methods import Method
from scripts.benchmark import calls
from scripts.benchmark.bench import HTTP, WAYS, Bench, Subject
from scripts.benchmark.calls import Call
from scripts.benchmark.photos import NEWCOMER, TWELVE_MEGAPIXELS, as_camera_jpegs
from scripts.benchmark.report import ms
from scripts.benchmark.timing import in_turns, jobs, medians

_DEFAULT, _SVM, _CLEAN = "`POST /recognize`", "`POST /recognize?method=svm`", "`POST /clean`"
_METRICS = "`GET /metrics`"


def run(bench: Bench) -> None:
    [photo] = as_camera_jpegs(bench.photos.strangers[:1], TWELVE_MEGAPIXELS)
    with bench.subject() as subject:
        subject.time(HTTP, calls.train())
        reads = _reads(bench, subject, photo).items()
        work = {(label, way): subject.jobs(way, sent) for label, sent in reads for way in WAYS}
        scrapes = [calls.request("GET /metrics")] * bench.count(50)
        times = in_turns(work | {(_METRICS, HTTP): jobs(subject.server.client.send, scrapes)})
        written = defaultdict(list)
        for way in WAYS * bench.count(9):
            for label, call in _writes(bench, subject.context, photo):
                written[label, way].append(subject.time(way, call))
        times |= medians(written)
    labels = dict.fromkeys(label for label, _ in times)
    rows = [[label, *(ms(times.get((label, way))) for way in WAYS)] for label in labels]
    bench.report.table(
        "Every call: 38 people, median ms", ["Call", "Over HTTP", "In process"], rows
    )
    ratio = times[_SVM, HTTP] / times[_DEFAULT, HTTP]
    bench.report.at_most("`svm`: against the default `/recognize`", ratio, 1.5)


def _reads(bench: Bench, subject: Subject, photo: bytes) -> dict[str, list[Call]]:
    probes = bench.probes_with_faces(subject.server, 200)
    crops = [crop for _, crop in probes]
    names = list(bench.photos.enrolled)[: bench.count(38)]
    images = [people.show(subject.context, DEFAULT_COLLECTION, n).images[0].id for n in names]
    return {
        _DEFAULT: [calls.recognise(crop) for crop in crops],
        "`POST /recognize?explain=true`": [calls.recognise(crop, explain=True) for crop in crops],
        "`POST /recognize?method=pa_ransac`": [calls.recognise(c, Method.PA_RANSAC) for c in crops],
        _SVM: [calls.recognise(crop, Method.SVM) for crop in crops],
        "`POST /verify`": [calls.verify(crop, name) for name, crop in probes],
        _CLEAN: [calls.clean(crop) for crop in crops],
        f"{_CLEAN}, 12 megapixels": [calls.clean(photo)] * bench.count(5),
        "`POST /preview`, 12 megapixels": [calls.preview(photo)] * bench.count(5),
        "`GET /people`": [calls.list_people()] * len(names),
        "`GET /people/{person}`": [calls.show_person(name) for name in names],
        "`GET /people/{person}/basis`": [calls.basis(name) for name in names],
        "`GET /images/{id}`": [calls.show_image(image) for image in images],
        "`GET /collections`": [calls.list_collections()] * len(names),
        "`GET /health`": [calls.health()] * len(names),
    }


def _writes(bench: Bench, context: Context, photo: bytes) -> Iterator[tuple[str, Call]]:
    """A round that leaves the gallery as it was. Each call is made before the next is drawn."""
    crops = bench.photos.newcomer
    yield "`POST /enroll`, one crop", calls.enrol("one", crops[:1])
    yield "`POST /enroll`, 12 megapixels", calls.enrol("large", [photo])
    yield "`DELETE /people/{person}`, 12 megapixels", calls.erase_person("large")
    yield "`DELETE /people/{person}`", calls.erase_person("one")
    yield f"`POST /enroll`, {len(crops)} crops", calls.enrol(NEWCOMER, crops)
    image = people.show(context, DEFAULT_COLLECTION, NEWCOMER).images[-1]
    yield "`DELETE /images/{id}`", calls.erase_image(image.id)
    yield "`PATCH /people/{person}`", calls.rename(NEWCOMER, "renamed")
    yield "`DELETE /people/{person}`", calls.erase_person("renamed")
    yield "`POST /train`", calls.train()
    yield "`PUT /collections/{name}`", calls.create_collection("new")
    yield "`DELETE /collections/{name}`", calls.erase_collection("new")
