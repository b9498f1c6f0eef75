from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from anylight.imaging.decoding import decode
from anylight.networks.pair import Networks
from anylight.networks.weights import YUNET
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
