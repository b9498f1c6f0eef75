"""Numba's cache, tried on a copy of the package with one small kernel added."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import anylight
from anylight.kernel_cache import SOURCES

PACKAGE = Path(anylight.__file__).parent
KERNEL = """
from numba import njit
from anylight.matching.inlined import NUMBER

@njit(cache=True)
def kernel():
    return NUMBER
"""


@pytest.fixture
def copy(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "anylight", ignore=shutil.ignore_patterns("__pyc*"))
    (copy / "matching/trial.py").write_text(KERNEL)
    (copy / "matching/inlined.py").write_text("NUMBER = 1")
    return copy


def run_kernel(copy, **variables):
    """Its result, and how often it came from the cache."""
    code = "from anylight.matching.trial import kernel as k; print(k(), len(k.stats.cache_hits))"
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    line = [sys.executable, "-B", "-c", code]
    printed = subprocess.check_output(line, cwd=copy.parent, env=env | variables)
    return tuple(map(int, printed.split()))


def test_a_kernel_is_kept_until_anything_compiled_into_it_changes(copy):
    assert [run_kernel(copy), run_kernel(copy)] == [(1, 0), (1, 1)]
    (copy / "matching/inlined.py").write_text("NUMBER = 2")
    assert run_kernel(copy) == (2, 0)


def test_it_runs_where_no_cache_can_be_written(copy, tmp_path):
    # A file in the place of a folder stops root too.
    for blocked in (copy / "__pycache__", copy / "matching/__pycache__", home := tmp_path / "home"):
        blocked.touch()
    (scratch := tmp_path / "scratch").mkdir()
    places = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(home))
    assert run_kernel(copy, TMPDIR=str(scratch), **places) == (1, 0)
    assert list(scratch.iterdir()) == []


def test_every_kernel_is_among_the_sources_that_name_the_cache():
    kernels = {file for file in PACKAGE.rglob("*.py") if b"cache=True" in file.read_bytes()}
    assert kernels
    assert kernels <= {file for pattern in SOURCES for file in PACKAGE.glob(pattern)}
