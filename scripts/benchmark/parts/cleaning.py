"""/clean on parts with a defect, beside the decoding and encoding that no cleaning can spare."""

from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from anylight.arrays import Array
from anylight.evaluation import defects
from anylight.evaluation.source import Source
from anylight.imaging.decoding import decode
from anylight.imaging.views import png
from anylight.rendering import Head, Light, render_portrait
from scripts.benchmark import calls, servers
from scripts.benchmark.bench import Bench
from scripts.benchmark.report import figure, ms
from scripts.benchmark.timing import in_turns, jobs, seconds

_PARTS = "parts"
_VIEWS = ("input", "projection", "cleaned", "noise_mask")
_LIGHTS = [(across, up) for across in (-24, 24, -8, 8) for up in (-20, 20, 0)]
_FLOOR, _NAMED, _RECOGNISED = (
    "Decoding the file and encoding its four views, in process",
    "`POST /clean?person=`",
    "`POST /clean`, which recognises the part first",
)


def run(bench: Bench) -> None:
    with TemporaryDirectory(dir=bench.scratch) as folder, servers.anylight(Path(folder)) as server:
        trial = defects.trial_of(Source(_objects(bench)))
        send = server.client.send
        send(calls.create_collection(_PARTS).request)
        first = []
        for name, shots in trial.enrolled.items():
            send(calls.enrol(name, [shot.upload() for shot in shots], _PARTS).request)
            first.append(seconds(send, _request(shots[0].upload(), person=name)))
        marked = [shot for shot in trial.probes if shot.alteration]
        probes = [(shot.person, shot.upload()) for shot in marked[: bench.count(len(marked))]]
        views = [
            (file, [_pixels(send(_request(file, view=view))) for view in _VIEWS])
            for _, file in probes
        ]
        times = in_turns(
            {
                _FLOOR: [partial(seconds, _decode_and_encode, *pair) for pair in views],
                _NAMED: jobs(send, [_request(file, person=name) for name, file in probes]),
                _RECOGNISED: jobs(send, [_request(file) for _, file in probes]),
            }
        )
    times["A part's first `POST /clean`, which builds its model"] = median(first)
    rows = [[work, ms(time), f"{figure(time / times[_FLOOR])}×"] for work, time in times.items()]
    bench.report.table("Cleaning a part with a defect", ["Work", "Median ms", "Ratio"], rows)
    for work in (_NAMED, _RECOGNISED):
        bench.report.at_most(
            f"{work}: against decoding and encoding", times[work] / times[_FLOOR], 2
        )


def _objects(bench: Bench) -> Path:
    """The public set, or else rendered busts."""
    if bench.clips and (public := bench.clips.with_name("objects")).is_dir():
        return public
    for seed in range(2):
        (own := bench.scratch / "busts" / str(seed)).mkdir(parents=True, exist_ok=True)
        for number, light in enumerate(_LIGHTS):
            (own / f"{number}.png").write_bytes(png(render_portrait(Head(seed), Light(*light))))
    return bench.scratch / "busts"


def _request(file: bytes, **options: Any) -> calls.Request:
    return calls.request("POST /clean", file, collection=_PARTS, **options)


def _pixels(file: bytes) -> Array:
    picture = decode(file)
    return picture.pixels if picture.colour is None else picture.colour


def _decode_and_encode(file: bytes, views: list[Array]) -> None:
    decode(file)
    for view in views:
        png(view)
