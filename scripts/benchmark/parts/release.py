"""/recognize without the networks, beside an earlier release."""

from contextlib import ExitStack

from anylight.cli.terminal import warn
from scripts.benchmark import servers
from scripts.benchmark.bench import Bench
from scripts.benchmark.calls import enrol, recognise
from scripts.benchmark.photos import FRAME, TWELVE_MEGAPIXELS, as_camera_jpegs
from scripts.benchmark.report import figure, ms
from scripts.benchmark.timing import in_turns


def run(bench: Bench) -> None:
    if not bench.release:
        warn("'release' was not run. It needs --release.")
        return
    photos = bench.photos
    inputs = {
        "168×192 crop": photos.crops(bench.count(400)),
        "640×480, one face": as_camera_jpegs(photos.scenes, FRAME) * bench.count(5),
        "640×480, a stranger": photos.frames * bench.count(2),
        "640×480, no face": as_camera_jpegs(photos.rooms, FRAME) * bench.count(3),
        "12 megapixels": as_camera_jpegs(photos.visits[: bench.count(10)], TWELVE_MEGAPIXELS),
    }
    rows = []
    with ExitStack() as stack:
        running = {
            name: stack.enter_context(servers.anylight(bench.scratch / name, None, source=source))
            for name, source in (("now", None), ("before", bench.release / "app"))
        }
        for server in running.values():
            for name, files in photos.enrolled.items():
                server.client.send(enrol(name, *files))
        for label, files in inputs.items():
            times = in_turns(
                {name: one.jobs(map(recognise, files)) for name, one in running.items()}
            )
            ratio = times["now"] / times["before"]
            rows.append([label, ms(times["now"]), ms(times["before"]), f"{figure(ratio)}×"])
            bench.report.at_most(f"Without the networks, {label}: against the release", ratio, 1)
    headings = ["Input", "Now", "The release", "Ratio"]
    bench.report.table("Without the networks: 38 people, median ms", headings, rows)
