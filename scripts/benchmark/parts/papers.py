"""The papers' methods: `pa_ransac` beside the textbook's, and the SVM as the gallery grows."""

from functools import partial

from anylight.detection.face import Face
from anylight.gallery.names import DEFAULT_COLLECTION
from anylight.imaging.decoding import decode
from scripts.benchmark.bench import Bench
from scripts.benchmark.calls import TRAIN, recognise
from scripts.benchmark.galleries import WHOLE
from scripts.benchmark.peer import textbook
from scripts.benchmark.photos import PEOPLE
from scripts.benchmark.report import figure, ms
from scripts.benchmark.timing import in_turns, jobs


def run(bench: Bench) -> None:
    crops = bench.photos.crops(bench.count(100))
    _pa_ransac(bench, crops)
    sizes = [PEOPLE, *bench.svm_sizes]
    columns = [_svm(bench, crops, size) for size in sizes]
    rows = [[fact, *(column[fact] for column in columns)] for fact in columns[0]]
    bench.report.table("The SVM", ["People", *(f"{size:,}" for size in sizes)], rows)


def _pa_ransac(bench: Bench, crops: list[bytes]) -> None:
    """The textbook's is handed the bases and a decoded image. Its time varies little."""
    with bench.database() as folder, bench.galleries.opened(folder) as context:
        gallery = context.snapshots.current(DEFAULT_COLLECTION).gallery
    bases = [person.light.basis for person in gallery.values()]
    images = [Face.whole(decode(file)).vector() for file in crops[::5]]
    with bench.server() as server:
        work = {
            framing: server.jobs(recognise(c, method="pa_ransac", collection=name) for c in crops)
            for framing, name in (("Face framing", DEFAULT_COLLECTION), ("Whole framing", WHOLE))
        }
        times = in_turns(work | {"Textbook": jobs(partial(textbook.supports, bases), images)})
    bench.report.table("`pa_ransac`: 38 people, median ms", [*times], [[*map(ms, times.values())]])
    lead = times["Textbook"] / times["Whole framing"]
    bench.report.faster("`pa_ransac`: times as fast as the textbook's", lead, 20)


def _svm(bench: Bench, crops: list[bytes], size: int) -> dict[str, str]:
    with bench.server(size) as server:
        training = server.time(TRAIN)
        [asking] = in_turns(
            {"svm": server.jobs(recognise(c, method="svm") for c in crops)}
        ).values()
        return {
            "`/train`, s": figure(training),
            "`/recognize?method=svm`, median ms": ms(asking),
            "Peak memory, MB": figure(server.megabytes(peak=True)),
        }
