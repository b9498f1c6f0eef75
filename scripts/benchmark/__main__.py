"""Time Anylight beside its peers, and print the results as Markdown."""

import argparse
import os
import platform
import re
import signal
import time
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from anylight.cli.terminal import warn
from anylight.networks.weights import SFACE, YUNET
from scripts.benchmark import photos
from scripts.benchmark.bench import Bench
from scripts.benchmark.galleries import Galleries
from scripts.benchmark.parts import (
    cleaning,
    clients,
    compreface,
    every_call,
    memory,
    peers,
    scale,
    training,
    video,
)
from scripts.benchmark.report import Report

_ROOT = Path(__file__).resolve().parents[2]
_SETS = ("yale-b", "yale-b-frames", "london", "lfw-singles")
_PARTS = {
    "peers": peers.run,
    "calls": every_call.run,
    "cleaning": cleaning.run,
    "compreface": compreface.run,
    "clients": clients.run,
    "scale": scale.run,
    "training": training.run,
    "memory": memory.run,
    "video": video.run,
}


def main() -> None:
    options = _options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its servers stop too
    cv2.setNumThreads(1)
    print(_conditions(options), end="\n\n", flush=True)
    images = photos.public(options.data) if options.data else photos.rendered()
    options.cache.mkdir(parents=True, exist_ok=True)
    # Not in the system's temporary folder, which may be in memory and make writes look free.
    with TemporaryDirectory(prefix="run-", dir=options.cache) as scratch:
        bench = Bench(
            photos=images,
            galleries=Galleries(options.cache, images),
            scratch=Path(scratch),
            dlib_environment=options.dlib,
            clips=options.data and options.data / "clips",
            models=options.models,
            sizes=options.sizes,
            svm_sizes=options.svm_sizes,
            effort=options.effort,
            report=Report(),
        )
        for part in options.parts or _PARTS:
            started = time.monotonic()
            _PARTS[part](bench)
            warn(f"'{part}' took {time.monotonic() - started:.0f} s.")
        bench.report.finish()


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 scripts/run.py benchmark", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"any of {', '.join(_PARTS)} (default: all)")
    add("--dlib", type=Path, metavar="DIR", help="dlib's environment (default: CACHE/dlib)")
    add("--data", type=Path, metavar="DIR", help=f"a folder that holds {', '.join(_SETS)}")
    add("--models", type=Path, metavar="DIR", help="a folder that holds the two networks")
    add("--rendered", action="store_true", help="use rendered heads, even if the sets are there")
    add("--sizes", type=_sizes, default="2000,10000", help="for scale (default: %(default)s)")
    add("--svm-sizes", type=_sizes, default="1000", help="for training (default: %(default)s)")
    add("--effort", type=float, default=1, help="the share of the requests to make (default: 1)")
    add("--cache", type=Path, default=_ROOT / ".benchmark", help="where galleries are kept")
    options = parser.parse_args()

    if platform.system() != "Linux":
        parser.error("it needs Linux, whose /proc tells a process's memory")
    if unknown := set(options.parts) - set(_PARTS):
        parser.error(f"there is no part '{unknown.pop()}'; choose from {', '.join(_PARTS)}")
    data = _found(parser, options.data, _ROOT.parent / "shared" / "data", *_SETS)
    options.data = None if options.rendered else data
    models = _ROOT.parent / "shared" / "models"
    options.models = _found(parser, options.models, models, YUNET.filename, SFACE.filename)
    options.dlib = _found(parser, options.dlib, options.cache / "dlib", "bin/python")
    return options


def _found(
    parser: argparse.ArgumentParser, given: Path | None, usual: Path, *contents: str
) -> Path | None:
    """The folder given, which must have the contents, or else the usual one if it has them."""
    folder = given or usual
    missing = [name for name in contents if not (folder / name).exists()]
    if given and missing:
        parser.error(f"{given} has no {missing[0]}")
    return None if missing else folder


def _sizes(text: str) -> list[int]:
    if not re.fullmatch(r"\d+(,\d+)*", text):
        raise argparse.ArgumentTypeError("give numbers of people, with commas between them")
    sizes = sorted(set(map(int, text.split(","))))
    if sizes[0] <= photos.PEOPLE:
        raise argparse.ArgumentTypeError(f"each must be above {photos.PEOPLE}, which is always run")
    return sizes


def _conditions(options: argparse.Namespace) -> str:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory_size = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    libraries = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "Numba", "Pillow"))
    lines = [
        f"Machine: {next(iter(names), platform.machine())}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory_size:.0f} GiB, with a load average of {os.getloadavg()[0]:.1f} at the start.",
        f"Anylight {version('anylight')} on SQLite, Python {platform.python_version()}, "
        f"{libraries}, OpenCV {cv2.__version__}.",
        f"Images: {', '.join(f'`{name}`' for name in _SETS)} and the renderer."
        if options.data
        else "Images: rendered heads only, so no accuracy is reported.",
    ]
    if options.dlib:
        builds = (path.stem for path in options.dlib.glob("conda-meta/dlib-[0-9]*.json"))
        lines.append(f"Peer: {next(builds, 'a dlib that is not from conda-forge')}.")
    else:
        lines.append("dlib was not run. docs/speed.md says how to install it.")
    if options.effort != 1:
        lines.append(f"It made {options.effort:.0%} of the full number of requests.")
    return "\n".join(f"- {line}" for line in lines)


if __name__ == "__main__":
    main()
