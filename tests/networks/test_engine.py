import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import pytest

from anylight.imaging.decoding import decode
from anylight.networks.loading import Networks
from anylight.networks.weights import YUNET
from scripts.benchmark.peer.opencv import OpenCvPipeline
from scripts.benchmark.servers import megabytes
from tests.data import MODELS, needs_networks, networks, portrait_png

pytestmark = needs_networks


def portrait(seed):
    return decode(portrait_png(seed)).rgb() // np.array([1, 2, 3], np.uint8)


def test_calls_side_by_side_give_what_one_alone_gives():
    chips = [cv2.resize(portrait(seed % 4), (112, 112)) for seed in range(24)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(Networks.load(MODELS, threads=3).sface, chips))
    np.testing.assert_array_equal(together, [networks().sface(chip) for chip in chips])


def test_yunet_gives_the_mean_of_the_anchors_that_opencv_decodes():
    rgb = portrait(0)
    peer = cv2.FaceDetectorYN.create(str(MODELS / YUNET.filename), "", rgb.shape[1::-1], 0.6, 1)
    anchors = peer.detect(np.ascontiguousarray(rgb[..., ::-1]))[1]
    theirs = np.average(anchors, axis=0, weights=anchors[:, -1] ** 8)
    corner, size, landmarks = theirs[:2], theirs[2:4], theirs[4:14].view(np.complex64)
    [ours] = networks().upright(rgb, 0.6)
    # The face is 250 pixels wide, and the engine may round to bf16.
    np.testing.assert_allclose(ours.landmarks, landmarks, atol=1)
    assert ours.centre == pytest.approx(complex(*corner + size / 2), abs=1)
    assert ours.size == pytest.approx(size.max(), rel=0.01)
    assert ours.score == pytest.approx(anchors[:, -1].max(), abs=0.005)


def test_sface_in_bytes_is_close_to_the_file_as_opencv_runs_it(tmp_path):
    chips = [cv2.resize(portrait(seed)[110:400, 60:330], (112, 112)) for seed in range(6)]
    peer = OpenCvPipeline(MODELS, tmp_path)
    theirs = np.array([peer.embedding(np.ascontiguousarray(one[..., ::-1])) for one in chips])
    ours = np.array([networks().sface(chip) for chip in chips])
    errors = np.linalg.norm(ours - theirs, axis=1) / np.linalg.norm(theirs, axis=1)
    assert errors.max() < 0.15


def test_it_runs_where_the_engine_is_held_to_avx2():
    code = "from tests.data import networks; networks().warm_up()"
    variables = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    done = subprocess.run(
        [sys.executable, "-c", code], env=variables, cwd=Path(__file__).parents[2]
    )
    assert done.returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_pictures_of_many_sizes_do_not_fill_the_memory():
    def megabytes_after(sizes):
        for rows, columns in sizes:
            networks().upright(np.zeros((32 * rows, 32 * columns, 3), np.uint8), 0.5)
        return megabytes(os.getpid())

    sizes = sorted(product(range(2, 16), repeat=2), reverse=True)
    before = megabytes_after(sizes[:30])
    assert megabytes_after(sizes[30:]) - before < 40
