"""/clean on parts with a defect, beside the decoding and encoding that no cleaning can spare."""

from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from anylight.arrays import Array
from anylight.evaluation import defects
from anylight.evaluation.source import Source
from anylight.gallery import cleaning
from anylight.gallery.context import Context
from anylight.gallery.uploads import Upload
from anylight.imaging.decoding import decode
from anylight.imaging.views import as_bytes, png
from anylight.rendering import Head, Light, render_portrait
from scripts.benchmark import calls, servers
from scripts.benchmark.bench import HTTP, IN_PROCESS, WAYS, Bench, Subject
from scripts.benchmark.galleries import opened
from scripts.benchmark.report import figure, ms
from scripts.benchmark.timing import in_turns, seconds

_PARTS = "parts"
_LIGHTS = [(across, up) for across in (-24, 24, -8, 8) for up in (-20, 20, 0)]
_FLOOR = "Decoding the file and encoding its four views"
_RECOGNISED, _NAMED = "`/clean`, which recognises the part", "`/clean?person=`"


def run(bench: Bench) -> None:
    trial = defects.trial_of(Source(_objects(bench)))
    marked = [shot for shot in trial.probes if shot.alteration]
    probes = [(shot.upload(), shot.person) for shot in marked[: bench.count(len(marked))]]
    with (
        TemporaryDirectory(dir=bench.scratch) as folder,
        opened(Path(folder)) as context,
        servers.anylight(Path(folder)) as server,
    ):
        subject, first = Subject(server, context), []
        subject.time(HTTP, calls.create_collection(_PARTS))
        for name, shots in trial.enrolled.items():
            subject.time(HTTP, calls.enrol(name, [shot.upload() for shot in shots], _PARTS))
            first.append(subject.time(HTTP, _call(shots[0].upload(), name)))
        floor = [partial(seconds, _decode_and_encode, f, _views(context, f, n)) for f, n in probes]
        sent = {
            _RECOGNISED: [_call(file, None) for file, _ in probes],
            _NAMED: [_call(file, name) for file, name in probes],
        }
        work = {(label, way): subject.jobs(way, own) for label, own in sent.items() for way in WAYS}
        times = in_turns({(_FLOOR, IN_PROCESS): floor} | work)
    times["A part's first `/clean`, which builds its model", HTTP] = median(first)
    ratios = {key: time / times[_FLOOR, IN_PROCESS] for key, time in times.items()}
    rows = [[*key, ms(time), f"{figure(ratios[key])}×"] for key, time in times.items()]
    bench.report.table("Cleaning a part with a defect", ["Work", "", "Median ms", "Ratio"], rows)
    for label in sent:
        bench.report.at_most(f"{label}: against decoding and encoding", ratios[label, HTTP], 2)


def _objects(bench: Bench) -> Path:
    """The public set, or else rendered busts."""
    if bench.clips and (public := bench.clips.with_name("objects")).is_dir():
        return public
    for seed in range(2):
        (own := bench.scratch / "busts" / str(seed)).mkdir(parents=True, exist_ok=True)
        for number, light in enumerate(_LIGHTS):
            (own / f"{number}.png").write_bytes(png(render_portrait(Head(seed), Light(*light))))
    return bench.scratch / "busts"


def _call(file: bytes, name: str | None) -> calls.Call:
    named: dict[str, Any] = {"person": name} if name else {}
    return calls.Call(
        calls.request("POST /clean", file, collection=_PARTS, **named),
        lambda context: [png(view) for view in _views(context, file, name)],
    )


def _views(context: Context, file: bytes, name: str | None) -> list[Array]:
    found = cleaning.clean(context, _PARTS, Upload("photo", file), name, 0).cleaning
    return [
        as_bytes(found.input),
        as_bytes(found.projection),
        as_bytes(found.cleaned),
        found.noise_mask,
    ]


def _decode_and_encode(file: bytes, views: list[Array]) -> None:
    decode(file)
    for view in views:
        png(view)
