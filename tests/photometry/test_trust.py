import numpy as np
import pytest

from anylight.photometry.basis import learn_basis
from anylight.photometry.eigenspace import learn_eigenspace
from anylight.photometry.normalising import normalised
from anylight.photometry.trust import trust_in
from tests.photometry.scenes import (
    PIXELS,
    SHADOWLESS,
    SHAPE,
    matt_basis,
    photos,
    rectangle,
    unexplained,
)

TRUTH = matt_basis(0)
GOOD = photos(TRUTH, SHADOWLESS)
FROM_BEHIND = photos(TRUTH, [(a, e) for a in (-110, -95, 95, 110) for e in (-30, 0, 30)]) + 3
UNLIT = np.random.default_rng(0).uniform(1, 3, (3, PIXELS))


@pytest.mark.parametrize("subject", [True, rectangle(20, 20, 24, 24)], ids=["face", "object"])
def test_good_images_count_in_full_at_any_ordinary_exposure_and_bad_ones_hardly(subject):
    lit = np.vstack([GOOD, 0.6 * GOOD, FROM_BEHIND]) * subject
    good, bad = np.split(trust_in(np.vstack([lit, UNLIT])), [2 * len(GOOD)])
    assert good.min() == 1
    assert 0 < bad.min() <= bad.max() < 0.01


def test_bad_images_do_not_spoil_either_model_though_they_are_most():
    images = np.vstack([GOOD, FROM_BEHIND, UNLIT])
    assert unexplained(TRUTH, learn_basis(images, SHAPE)[0]) < 0.01
    [probe] = normalised(photos(TRUTH, [(-20, 12)]))
    np.testing.assert_allclose(
        learn_eigenspace(images, SHAPE).back_project(probe), probe, rtol=0.01
    )


def test_a_harsh_image_still_teaches_what_no_other_shows():
    images = photos(TRUTH, [(0, 0), (65, 0), (0, 65)])
    assert trust_in(images)[1:].max() < 0.05
    assert unexplained(images, learn_basis(images, SHAPE)[0]) < 1e-3
    [*_, harsh] = normalised(images)
    np.testing.assert_allclose(
        learn_eigenspace(images, SHAPE).back_project(harsh), harsh, atol=1e-7
    )
