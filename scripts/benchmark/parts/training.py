"""/train and svm as the gallery grows."""

from anylight.recognition.methods import Method
from scripts.benchmark import calls
from scripts.benchmark.bench import HTTP, WAYS, Bench
from scripts.benchmark.photos import PEOPLE
from scripts.benchmark.report import figure, ms
from scripts.benchmark.timing import in_turns


def run(bench: Bench) -> None:
    sizes = [PEOPLE, *bench.svm_sizes]
    columns = [_measure(bench, size) for size in sizes]
    rows = [[fact, *(column[fact] for column in columns)] for fact in columns[0]]
    bench.report.table("Training the SVM", ["People", *(f"{size:,}" for size in sizes)], rows)


def _measure(bench: Bench, size: int) -> dict[str, str]:
    sent = [calls.recognise(crop, Method.SVM) for crop in bench.photos.crops(bench.count(100))]
    with bench.subject(size) as subject:
        training = subject.time(HTTP, calls.train())
        times = in_turns({way: subject.jobs(way, sent) for way in WAYS})
        return {
            "`/train`, s": figure(training),
            **{f"`svm`, {way}, median ms": ms(times[way]) for way in WAYS},
            "Peak memory, MB": figure(subject.server.megabytes(peak=True)),
        }
