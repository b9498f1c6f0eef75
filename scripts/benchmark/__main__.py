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
    interfaces,
    memory,
    papers,
    peers,
    release,
    scale,
    video,
)
from scripts.benchmark.report import Report

_ROOT = Path(__file__).resolve().parents[2]
_PARTS = {
    "peers": peers.run,
    "clients": clients.run,
    "scale": scale.run,
    "release": release.run,
    "calls": every_call.run,
    "interfaces": interfaces.run,
    "compreface": compreface.run,
    "cleaning": cleaning.run,
    "papers": papers.run,
    "memory": memory.run,
    "video": video.run,
}
_AVX2_ONLY = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "OPENCV_CPU_DISABLE": "AVX512F,AVX512-SKX,AVX512-ICL",
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "",
}


def main() -> None:
    options = _options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its servers stop too
    cv2.setNumThreads(1)
    os.environ.update(_AVX2_ONLY if options.avx2 else {})
    print(_conditions(options), end="\n\n", flush=True)
    images = photos.public(options.data) if options.data else photos.rendered()
    options.cache.mkdir(parents=True, exist_ok=True)
    # Not in the system's temporary folder, which may be in memory and make writes look free.
    with TemporaryDirectory(prefix="run-", dir=options.cache) as scratch:
        bench = Bench(
            photos=images,
            galleries=Galleries(options.cache, images, options.models),
            scratch=Path(scratch),
            data=options.data,
            models=options.models,
            release=options.release,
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
    add("--data", type=Path, metavar="DIR", help=f"a folder that holds {', '.join(photos.SETS)}")
    add("--models", type=Path, metavar="DIR", help="a folder that holds the two networks")
    add("--release", type=Path, metavar="DIR", help="a checkout of an earlier release")
    add("--avx2", action="store_true", help="servers use neither AVX-512 nor bf16")
    add("--sizes", type=_sizes, default="10000", help="for scale (default: %(default)s)")
    add("--svm-sizes", type=_sizes, default="1000", help="for papers (default: %(default)s)")
    add("--effort", type=float, default=1, help="the share of the requests to make (default: 1)")
    add("--cache", type=Path, default=_ROOT / ".benchmark", help="where galleries are kept")
    options = parser.parse_args()

    if platform.system() != "Linux":
        parser.error("it needs Linux, whose /proc tells a process's memory")
    if unknown := set(options.parts) - set(_PARTS):
        parser.error(f"there is no part '{unknown.pop()}'; choose from {', '.join(_PARTS)}")
    needs = {"data": photos.SETS, "models": (YUNET.filename, SFACE.filename), "release": ["app"]}
    for option, contents in needs.items():
        folder = getattr(options, option)
        if folder and (missing := [name for name in contents if not (folder / name).exists()]):
            parser.error(f"{folder} has no {missing[0]}")
    return options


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
    libraries = ", ".join(f"{name} {version(name)}" for name in ("OpenVINO", "NumPy", "Pillow"))
    lines = [
        f"Machine: {next(iter(names), platform.machine())}, {os.process_cpu_count()} cores, "
        f"{memory_size:.0f} GiB, with a load average of {os.getloadavg()[0]:.1f} at the start.",
        f"Anylight {version('anylight')} on SQLite, Python {platform.python_version()}, "
        f"{libraries}, OpenCV {cv2.__version__}.",
        f"Images: {', '.join(f'`{name}`' for name in photos.SETS)} and the renderer."
        if options.data
        else "Images: rendered heads only, so no accuracy is reported.",
    ]
    if not options.models:
        lines.append("Without --models it runs without the networks, and has no peer.")
    if options.avx2:
        lines.append("The servers used neither AVX-512 nor bf16.")
    if options.effort != 1:
        lines.append(f"It made {options.effort:.0%} of the full number of requests.")
    return "\n".join(f"- {line}" for line in lines)


if __name__ == "__main__":
    main()
