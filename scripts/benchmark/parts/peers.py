"""/recognize on small and large pictures, beside dlib, Pillow and the textbook's PA-RANSAC."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from statistics import median

from PIL import Image

from anylight.detection.face import Face
from anylight.gallery.names import DEFAULT_COLLECTION
from anylight.imaging.decoding import decode
from anylight.recognition.methods import Method
from scripts.benchmark import calls
from scripts.benchmark.bench import HTTP, IN_PROCESS, WAYS, Bench, Subject, answer
from scripts.benchmark.calls import Call, Request
from scripts.benchmark.galleries import WHOLE
from scripts.benchmark.peer import textbook
from scripts.benchmark.photos import (
    FIFTY_MEGAPIXELS,
    FRAME,
    TWELVE_MEGAPIXELS,
    as_camera_jpegs,
    empty_scene,
)
from scripts.benchmark.report import ABSENT, figure, ms
from scripts.benchmark.servers import Server
from scripts.benchmark.timing import Job, in_turns, jobs

_CROP, _FRAME, _PHOTO = "168×192 crop", "640×480 frame", "12-megapixel JPEG"
_RANSAC = "Crop, `pa_ransac`"


@dataclass(frozen=True)
class _Peer:
    name: str
    jobs: Callable[[list[bytes]], dict[str, list[Job]]]
    """For each way in which it can be timed."""


@dataclass(frozen=True)
class _Race:
    files: list[bytes]
    count: int
    peer: _Peer
    call: Callable[[bytes], Call] = calls.recognise


def run(bench: Bench) -> None:
    rows: list[list[str]] = []
    leads: dict[str, float | None] = {}
    with bench.subject() as subject, bench.dlib() as dlib:
        for label, race in _races(bench, subject, dlib).items():
            files = list(islice(cycle(race.files), bench.count(race.count)))
            sent = [race.call(file) for file in files]
            work = {("ours", way): subject.jobs(way, sent) for way in WAYS}
            work |= {("peer", way): own for way, own in race.peer.jobs(files).items()}
            times = in_turns(work)
            theirs = times.get(("peer", HTTP), times.get(("peer", IN_PROCESS)))
            lead = leads[label] = theirs and theirs / times["ours", HTTP]
            rows.append(
                [
                    label,
                    figure(median(map(len, files)) / 1000),
                    _share_named(subject.server, sent[: len(race.files)]),
                    *(ms(times["ours", way]) for way in WAYS),
                    race.peer.name,
                    *(ms(times.get(("peer", way))) for way in WAYS),
                    f"{figure(lead)}×" if lead else ABSENT,
                ]
            )
    headings = ["Input", "kB", "Named", "Over HTTP", "In process", "Peer"]
    headings += ["Peer over HTTP", "Peer in process", "Times faster"]
    report = bench.report
    report.table("`/recognize` beside the peers: 38 people, median ms", headings, rows)
    report.faster(f"A {_CROP}: times faster than dlib", leads[_CROP], 3)
    report.faster(f"A {_FRAME}: times faster than dlib", leads[_FRAME], 2)
    report.at_most(f"A {_PHOTO}: against Pillow's full decode", 1 / (leads[_PHOTO] or 0), 1.5)
    report.faster("`pa_ransac`: times faster than the textbook's", leads[_RANSAC], 20)


def _races(bench: Bench, subject: Subject, dlib: Server | None) -> dict[str, _Race]:
    photos, crops = bench.photos, bench.photos.crops(bench.count(300))
    on_crops = _Peer("dlib", partial(_dlib_jobs, dlib, crop=True, faces=True))
    on_frames = _Peer("dlib", partial(_dlib_jobs, dlib, crop=False, faces=True))
    on_nothing = _Peer("dlib", partial(_dlib_jobs, dlib, crop=False, faces=False))
    pillow = _Peer("Pillow", lambda files: {IN_PROCESS: jobs(_full_decode, files)})
    numpy = _Peer("Textbook", partial(_textbook_jobs, subject))
    whole = partial(calls.recognise, collection=WHOLE)
    ransac = partial(calls.recognise, method=Method.PA_RANSAC)
    few = bench.count(5)
    return {
        _CROP: _Race(crops, 300, on_crops),
        "Crop, whole framing": _Race(crops, 300, on_crops, whole),
        _FRAME: _Race(bench.frames, 100, on_frames),
        "Frame of a stranger": _Race(as_camera_jpegs(photos.strangers, FRAME), 50, on_frames),
        "Frame with no face": _Race([empty_scene(FRAME)], 20, on_nothing),
        _PHOTO: _Race(as_camera_jpegs(photos.scenes[:few], TWELVE_MEGAPIXELS), 20, pillow),
        "12 megapixels, a stranger": _Race(
            as_camera_jpegs(photos.strangers[:few], TWELVE_MEGAPIXELS), 10, pillow
        ),
        "12 megapixels, no face": _Race([empty_scene(TWELVE_MEGAPIXELS)], 1, pillow),
        "50-megapixel JPEG": _Race(as_camera_jpegs(photos.scenes[:1], FIFTY_MEGAPIXELS), 3, pillow),
        _RANSAC: _Race(crops, 100, numpy, ransac),
        f"{_RANSAC}, whole framing": _Race(crops, 100, numpy, partial(ransac, collection=WHOLE)),
    }


def _share_named(server: Server, sent: list[Call]) -> str:
    """It shows that the work timed was the work meant."""
    replies = [answer(server, call.request) for call in sent]
    named = sum(any(face["person"] for face in reply["faces"]) for reply in replies)
    return f"{named} of {len(sent)}"


def _dlib_jobs(
    dlib: Server | None, files: list[bytes], *, crop: bool, faces: bool
) -> dict[str, list[Job]]:
    if dlib is None:
        return {}

    def within_the_route(request: Request) -> float:
        reply = answer(dlib, request)
        if faces and not reply["faces"]:
            raise RuntimeError("dlib found no face, so it would be timed without its embedding.")
        return float(reply["seconds"])

    requests = [calls.request("POST /recognize", file, crop=crop) for file in files]
    return {
        HTTP: jobs(dlib.client.send, requests),
        IN_PROCESS: [partial(within_the_route, request) for request in requests],
    }


def _full_decode(file: bytes) -> None:
    Image.open(io.BytesIO(file)).load()


def _textbook_jobs(subject: Subject, files: list[bytes]) -> dict[str, list[Job]]:
    """It is handed the bases and a decoded 64×64 image. Its time varies little, so few will do."""
    gallery = subject.context.snapshots.current(DEFAULT_COLLECTION).gallery
    bases = [person.light.basis for person in gallery.values()]
    images = [Face.whole(decode(file)).sample().ravel() for file in files[::5]]
    return {IN_PROCESS: jobs(partial(textbook.supports, bases), images)}
