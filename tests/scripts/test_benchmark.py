"""The benchmark's verdicts and baselines. No test here depends on how long anything takes."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from scripts.benchmark import calls
from scripts.benchmark.load import Tally
from scripts.benchmark.peer import textbook
from scripts.benchmark.report import Target
from scripts.benchmark.servers import Server
from scripts.benchmark.timing import in_turns

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("measured", "at_least", "met"),
    [
        (3, True, "yes"),
        (2.999, True, "**no**"),
        (3, False, "yes"),
        (3.001, False, "**no**"),
        (None, True, "–"),
    ],
)
def test_a_target_is_judged_before_rounding(measured, at_least, met):
    assert Target("work", measured, "×", 3, at_least).cells[-1] == met


@pytest.mark.parametrize("count", [1, 3, 11])
def test_turns_count_every_job_once(count):
    work = {"a": [lambda n=n: n for n in range(count)], "b": [lambda: 7]}
    assert in_turns(work) == {"a": count // 2, "b": 7}


def test_the_textbook_finds_exactly_the_pixels_that_a_basis_explains():
    rng = np.random.default_rng(0)
    bases = list(rng.uniform(0, 1, (3, 3, 4096)).astype(np.float32))
    image = np.maximum(np.float32([1, 0.8, -0.5]) @ bases[1], 0)
    image[:500] += 1
    supports = textbook.supports(bases, image)
    assert supports[1] == 4096 - 500
    assert max(supports[0], supports[2]) < 2000


def test_a_refused_request_is_an_error_and_adds_no_speed(server):
    running = Server(server.process.pid, server.api.base_url.port, None, 0, Path())
    tally = Tally()
    tally.burst([running], [[calls.HEALTH, calls.recognise(b"text")]] * 3)
    assert (len(tally.times), tally.errors) == (3, 3)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark needs Linux")
def test_every_part_runs_and_the_galleries_are_kept(tmp_path):
    def benchmark(*parts):
        options = ["--effort=0.01", "--sizes=45", "--svm-sizes=42"]
        line = [sys.executable, "-m", "scripts.benchmark", *parts, *options, f"--cache={tmp_path}"]
        done = subprocess.run(line, cwd=ROOT, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    first = benchmark()
    assert "Enrolling 45 people" in first.stderr
    assert "| Rendered heads among them | 0 | 7 |" in first.stdout
    assert "| 168×192 crop: times as fast as OpenCV | not run |" in first.stdout
    assert "| 16 clients: errors | 0 |" in first.stdout
    assert "mixed requests: errors | 0 |" in first.stdout
    assert "misnamed" not in first.stdout
    assert "Enrolling" not in benchmark("papers").stderr
