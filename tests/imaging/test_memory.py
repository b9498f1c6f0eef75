"""The memory that decoding takes, and the budget that all threads share."""

import ctypes
import multiprocessing
import re
import resource
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anylight.imaging import decoding, rasters
from anylight.imaging.limits import MAX_DECODING_BYTES, MemoryBudget, decoding_memory
from anylight.rendering import Head, Light, render_portrait
from tests.imaging.forms import FORMS, saved, turned
from tests.pictures import noise_png
from tests.servers import PATIENCE, json_of, problem_of

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@given(st.lists(st.integers(0, 100), max_size=12))
def test_claims_never_pass_the_budget_and_all_are_met(sizes):
    budget, held = MemoryBudget(100), []

    def total_during(size):
        with budget.claim(size):
            held.append(size)
            time.sleep(0.001)
            total = sum(held.copy())
            held.remove(size)
        return total

    with ThreadPoolExecutor(6) as threads:
        assert all(total <= 100 for total in threads.map(total_during, sizes, timeout=PATIENCE))


def test_a_small_claim_passes_a_large_one_only_while_it_leaves_room_for_it():
    budget, order, release = MemoryBudget(100), [], threading.Event()

    def hold(size):
        with budget.claim(size):
            order.append(size)
            release.wait(PATIENCE)

    with ThreadPoolExecutor(3) as threads, ExitStack() as cleanup:
        cleanup.callback(release.set)
        with budget.claim(50):
            for asked, size in enumerate((80, 15, 10), 1):
                threads.submit(hold, size)
                while len(order) + len(budget._line) < asked:
                    time.sleep(0.001)
            assert order == [15]
        while len(order) < 2:
            time.sleep(0.001)
    assert order == [15, 80, 10]


def test_an_image_that_can_never_fit_is_refused_with_the_setting(start_server):
    api = start_server(max_decoding_bytes=10_000_000).api
    assert api.upload("/preview", noise_png(0, 200)).is_success
    refusal = problem_of(api.upload("/recognize", noise_png(0, 1000)), 413, "too_many_pixels")
    assert "ANYLIGHT_MAX_DECODING_BYTES" in refusal["detail"]


def resident(kind):
    return 1024 * int(re.search(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def taken_and_claimed(form):
    data, claims, claim = FORMS[form](np.full((2000, 2600), 99, np.uint8)), [], MemoryBudget.claim
    decoding_memory.claim = lambda size: claims.append(size) or claim(decoding_memory, size)
    # Small, so that the allowance for bands hides nothing else.
    decoding.BAND_PIXELS = rasters.BAND_PIXELS = 2**17
    results = []
    for work in (decoding.decode, decoding.without_metadata):
        work(FORMS[form](np.zeros((64, 64), np.uint8)))  # Loads the decoder.
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
        before = resident("VmRSS")
        work(data)
        results.append((resident("VmHWM") - before, claims[-1]))
    return results


@pytest.fixture(scope="module")
def process():
    """One whose allocator gives back each large block at once, so that its size shows its use."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MALLOC_MMAP_THRESHOLD_", str(2**16))
        with multiprocessing.get_context("spawn").Pool(1) as process:
            yield process


@on_linux
@pytest.mark.slow
@pytest.mark.parametrize("form", [form for form in FORMS if form != "text.pgm"])
def test_decoding_takes_no_more_than_it_claims(process, form):
    for taken, claimed in process.apply(taken_and_claimed, [form]):
        # Resident size is a rough measure: the system reclaims and reuses pages meanwhile.
        assert taken <= 1.1 * claimed + 2 * 2**20


@on_linux
@pytest.mark.slow
def test_vast_images_at_once_stay_under_a_cap_and_a_phone_photo_is_named(start_server):
    server = start_server(threads=4)
    portrait = render_portrait(Head(5), Light(0, 0))
    server.api.enrol("ada", saved(portrait, "PNG"))
    photo = np.full((12000, 9000), portrait[0, 0])
    photo[3000:7800, 2000:5840] = cv2.resize(portrait, (3840, 4800))
    vast = [
        saved(np.zeros((10900, 10900), np.uint8), "WEBP", lossless=True, method=0),
        cv2.imencode(".png", np.zeros((10900, 10900, 4), np.uint16))[1].tobytes(),
    ]
    files = [turned(photo, "JPEG", 6, "RGB"), *vast, *vast]
    # Beside the budget, each thread holds its reduced picture and looks for faces in it.
    allowed = MAX_DECODING_BYTES + 4 * 100 * 2**20
    cap, before = server.memory("VmData") + allowed, server.memory()
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
    with ThreadPoolExecutor(len(files)) as threads:
        replies = threads.map(lambda file: json_of(server.api.upload("/recognize", file)), files)
        named = [[face["person"] for face in reply["faces"]] for reply in replies]
    assert named == [["ada"], [], [], [], []]
    assert server.memory("VmHWM") - before < allowed
