"""/clean on parts with a defect, beside the decoding and encoding that no cleaning can spare."""

import io
from base64 import b64decode
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image

from anylight.arrays import Array
from anylight.evaluation import defects
from anylight.evaluation.source import Source
from anylight.imaging.decoding import decode
from anylight.imaging.views import png
from anylight.rendering import Head, Light, render_portrait
from scripts.benchmark import servers
from scripts.benchmark.bench import Bench
from scripts.benchmark.calls import Request, enrol, request
from scripts.benchmark.report import figure, ms
from scripts.benchmark.servers import Server
from scripts.benchmark.timing import in_turns, seconds

_LIGHTS = [(across, up) for across in (-24, 24, -8, 8) for up in (-20, 20, 0)]
_FLOOR = "Decoding the file and encoding its four views"


def run(bench: Bench) -> None:
    trial = defects.trial_of(Source(_objects(bench)))
    marked = [shot for shot in trial.probes if shot.alteration]
    probes = [(shot.upload(), shot.person) for shot in marked[: bench.count(len(marked))]]
    sent = {
        "`/clean`, which recognises the part": [_clean(file) for file, _ in probes],
        "`/clean?person=`": [_clean(file, person=name) for file, name in probes],
    }
    with servers.anylight(bench.scratch / "parts", bench.models) as server:
        server.client.send(request("PUT /collections/default", json={"framing": "whole"}))
        first = []
        for name, shots in trial.enrolled.items():
            server.client.send(enrol(name, *(shot.upload() for shot in shots)))
            first.append(server.time(_clean(shots[0].upload(), person=name)))
        floor = [partial(seconds, _decode_and_encode, f, _views(server, f, n)) for f, n in probes]
        times = in_turns({_FLOOR: floor} | {label: server.jobs(own) for label, own in sent.items()})
    times["A part's first `/clean`, which builds its model"] = median(first)
    ratios = {label: time / times[_FLOOR] for label, time in times.items()}
    rows = [[label, ms(time), f"{figure(ratios[label])}×"] for label, time in times.items()]
    bench.report.table("Cleaning a part with a defect", ["Work", "Median ms", "Ratio"], rows)
    for label in sent:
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


def _views(server: Server, file: bytes, name: str) -> list[Array]:
    reply = server.answer(_clean(file, person=name))
    *greys, mask = (
        np.asarray(Image.open(io.BytesIO(b64decode(reply[view]))))
        for view in ("input", "projection", "cleaned", "noise_mask")
    )
    return [*greys, mask > 0]


def _decode_and_encode(file: bytes, views: list[Array]) -> None:
    decode(file)
    for view in views:
        png(view)
