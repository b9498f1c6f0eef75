"""/clean on parts with a defect, beside the decoding and encoding that no cleaning can spare."""

from functools import partial
from pathlib import Path
from statistics import median

from anylight.arrays import Array
from anylight.evaluation import defects
from anylight.evaluation.source import Source
from anylight.gallery.cleaning import clean
from anylight.gallery.context import Context
from anylight.gallery.names import DEFAULT_COLLECTION
from anylight.gallery.uploads import Upload
from anylight.imaging.decoding import decode
from anylight.imaging.views import as_bytes, png
from anylight.rendering import Head, Light, render_portrait
from scripts.benchmark import servers
from scripts.benchmark.bench import Bench
from scripts.benchmark.calls import Request, enrol, request
from scripts.benchmark.report import figure, ms
from scripts.benchmark.timing import Job, in_turns, jobs, seconds

_LIGHTS = [(across, up) for across in (-24, 24, -8, 8) for up in (-20, 20, 0)]
_FLOOR = "Decoding the file and encoding its four views"
_ALIKE = "The same with recognising and cleaning between"


def run(bench: Bench) -> None:
    trial = defects.trial_of(Source(_objects(bench)))
    marked = [shot for shot in trial.probes if shot.alteration]
    probes = [(shot.upload(), shot.person) for shot in marked[: bench.count(len(marked))]]
    sent = {
        "All that over HTTP": [_clean(file) for file, _ in probes],
        "Over HTTP, with `person` given": [_clean(file, person=name) for file, name in probes],
    }
    folder = bench.scratch / "parts"
    with (
        servers.anylight(folder, bench.models) as server,
        bench.galleries.opened(folder) as context,
    ):
        server.client.send(request("PUT /collections/default", json={"framing": "whole"}))
        first = []
        for name, shots in trial.enrolled.items():
            server.client.send(enrol(name, *(shot.upload() for shot in shots)))
            first.append(server.time(_clean(shots[0].upload(), person=name)))
        floor: list[Job] = [
            partial(seconds, _decode_and_encode, f, _views(context, f)) for f, _ in probes
        ]
        work: dict[str, list[Job]] = {
            _FLOOR: floor,
            _ALIKE: jobs(lambda file: [*map(png, _views(context, file))], (f for f, _ in probes)),
        }
        times = in_turns(work | {label: server.jobs(own) for label, own in sent.items()})
    times["A part's first `/clean`, which builds its model"] = median(first)
    ratios = {label: time / times[_FLOOR] for label, time in times.items()}
    rows = [[label, ms(time), f"{figure(ratios[label])}×"] for label, time in times.items()]
    bench.report.table("Cleaning a part with a defect", ["Work", "Median ms", "Ratio"], rows)
    for label in (_ALIKE, *sent):
        bench.report.at_most(f"{label}: against decoding and encoding", ratios[label], 2)


def _objects(bench: Bench) -> Path:
    """The public set, or else rendered busts."""
    if bench.data and (public := bench.data / "objects").is_dir():
        return public
    for seed in range(2):
        (own := bench.scratch / "busts" / str(seed)).mkdir(parents=True, exist_ok=True)
        for number, light in enumerate(_LIGHTS):
            (own / f"{number}.png").write_bytes(png(render_portrait(Head(seed), Light(*light))))
    return bench.scratch / "busts"


def _clean(file: bytes, **named: str) -> Request:
    return request("POST /clean", file, form=None, status=200, **named)


def _views(context: Context, file: bytes) -> list[Array]:
    found = clean(context, DEFAULT_COLLECTION, Upload("photo", file), None, 0).cleaning
    return [*map(as_bytes, (found.input, found.projection, found.cleaned)), found.noise_mask]


def _decode_and_encode(file: bytes, views: list[Array]) -> None:
    decode(file)
    for view in views:
        png(view)
