"""/recognize on small and large pictures, beside OpenCV's pipeline and Pillow's decoder."""

import io
from dataclasses import dataclass
from itertools import cycle, islice

from PIL import Image

from anylight.gallery.names import DEFAULT_COLLECTION
from scripts.benchmark.bench import Bench
from scripts.benchmark.calls import recognise
from scripts.benchmark.galleries import VISITORS
from scripts.benchmark.photos import (
    FIFTY_MEGAPIXELS,
    FRAME,
    FULL_HD,
    TWELVE_MEGAPIXELS,
    as_camera_jpegs,
    at_the_door,
    in_groups,
)
from scripts.benchmark.report import ABSENT, figure, ms
from scripts.benchmark.servers import Server
from scripts.benchmark.timing import in_turns, jobs


@dataclass(frozen=True)
class _Race:
    files: list[bytes]
    count: int
    aim: float
    """Times as fast as the peer."""
    collection: str = VISITORS
    is_crop: bool = False


def run(bench: Bench) -> None:
    with bench.server() as server, bench.peer() as peer:
        rows = [_row(bench, server, peer, *race) for race in _races(bench).items()]
        headings = ["Input", "Faces: named, found", "Anylight", "OpenCV's faces", "OpenCV", "Ratio"]
        bench.report.table("`/recognize` beside OpenCV: 38 people, median ms", headings, rows)
        _large_photos(bench, server)


def _races(bench: Bench) -> dict[str, _Race]:
    photos = bench.photos
    crops = photos.crops(bench.count(200))
    return {
        "640×480, one face": _Race(photos.frames, 150, 2),
        "640×480, at a door": _Race(at_the_door(photos.portraits), 100, 2),
        "640×480, a stranger at a door": _Race(at_the_door(photos.strangers), 100, 2),
        "640×480, harsh light": _Race(
            as_camera_jpegs(photos.scenes, FRAME), 50, 2, DEFAULT_COLLECTION
        ),
        "640×480, no face": _Race(as_camera_jpegs(photos.rooms, FRAME), 150, 2),
        "168×192 crop": _Race(crops, 200, 1.5, DEFAULT_COLLECTION, is_crop=True),
        "1080p, one face": _Race(as_camera_jpegs(photos.visits[::4], FULL_HD), 20, 2),
        "640×480, ten faces": _Race(in_groups(photos.portraits, FRAME), 20, 2),
        "1080p, ten faces": _Race(in_groups(photos.portraits, FULL_HD), 10, 2),
    }


def _row(bench: Bench, server: Server, peer: Server | None, label: str, race: _Race) -> list[str]:
    files = list(islice(cycle(race.files), bench.count(race.count)))
    distinct = min(len(files), len(race.files))
    ours = [recognise(file, collection=race.collection) for file in files]
    theirs = [recognise(file, crop=race.is_crop) for file in files]
    times = in_turns({"ours": server.jobs(ours), "peer": peer.jobs(theirs) if peer else []})
    lead = times["peer"] / times["ours"] if peer else None

    bench.report.faster(f"{label}: times as fast as OpenCV", lead, race.aim)
    # The counts show that the work timed was the work meant.
    faces = [face for sent in ours[:distinct] for face in server.answer(sent)["faces"]]
    found = peer and sum(len(peer.answer(sent)["faces"]) for sent in theirs[:distinct])
    return [
        f"{label} ({distinct})",
        f"{sum(bool(face['person']) for face in faces)}, {len(faces)}",
        ms(times["ours"]),
        str(found) if peer else ABSENT,
        ms(times.get("peer")),
        f"{figure(lead)}×" if lead else ABSENT,
    ]


def _large_photos(bench: Bench, server: Server) -> None:
    photos, few = bench.photos, bench.count(5)
    empty = "12 megapixels, no face"
    inputs = {
        "12 megapixels, one face": as_camera_jpegs(photos.visits[::4][:few], TWELVE_MEGAPIXELS),
        empty: as_camera_jpegs(photos.rooms[:few], TWELVE_MEGAPIXELS),
        "50 megapixels, one face": as_camera_jpegs(photos.visits[:1], FIFTY_MEGAPIXELS),
    }
    rows = []
    for label, files in inputs.items():
        sent = [recognise(file, collection=VISITORS) for file in files]
        again = bench.count(3)
        times = in_turns({"ours": server.jobs(sent * again), "peer": jobs(_decoded, files * again)})
        ratio = times["ours"] / times["peer"]
        rows.append([label, ms(times["ours"]), ms(times["peer"]), f"{figure(ratio)}×"])
        if label == empty:
            bench.report.at_most(f"{label}: against Pillow's decoding", ratio, 2)
    headings = ["JPEG", "`/recognize`", "Pillow's decoding alone", "Ratio"]
    bench.report.table("Large photos: median ms", headings, rows)


def _decoded(file: bytes) -> None:
    Image.open(io.BytesIO(file)).load()
