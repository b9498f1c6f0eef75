import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anylight.photometry.basis import learn_basis
from anylight.photometry.normalising import normalised
from tests.photometry.scenes import (
    PIXELS,
    SHADOWLESS,
    SHAPE,
    awkward_images,
    matt_basis,
    photos,
    rectangle,
    seeds,
    unexplained,
)

TRUTH = matt_basis(0)
ALL_ROUND = [(a, e) for a in (-60, -30, 0, 30, 60) for e in (-40, 0, 40)]


def plain_svd(images):
    return np.linalg.svd(images, full_matrices=False)[2][:3]


def test_normalising_takes_out_the_lights_strength_and_survives_black():
    images = np.array([[1.0, 3.0], [10.0, 30.0], [0.0, 0.0]])
    assert normalised(images).tolist() == [[0.25, 0.75], [0.25, 0.75], [0.5, 0.5]]


@pytest.mark.parametrize("count", [3, 6])
def test_shadowless_photos_give_the_true_basis(count):
    basis, lights = learn_basis(photos(TRUTH, SHADOWLESS[-count:]), SHAPE)
    assert lights == 3
    assert unexplained(TRUTH, basis) < 1e-4


def with_attached_shadows():
    return photos(TRUTH, ALL_ROUND)


def with_cast_shadows():
    images = photos(TRUTH, SHADOWLESS * 2)
    images[1, rectangle(10, 10, 12, 12)] = images[3, rectangle(40, 30, 12, 12)] = 0
    return images


def with_saturation():
    return np.minimum(photos(TRUTH, SHADOWLESS * 2) * np.repeat([[1], [1.9]], 6, axis=0), 255)


@pytest.mark.parametrize("spoilt", [with_attached_shadows, with_cast_shadows, with_saturation])
def test_shadowed_and_saturated_pixels_are_left_out(spoilt):
    error = unexplained(TRUTH, learn_basis(spoilt(), SHAPE)[0])
    assert error < 0.02
    assert error < unexplained(TRUTH, plain_svd(spoilt())) / 4


@pytest.mark.parametrize(
    ("angles", "expected"),
    [
        ([(0, 0)], 1),
        ([(10, 5)] * 5, 1),
        ([(-15, 0), (15, 0)], 2),
        ([(-15, 0), (-5, 0), (5, 0), (15, 0)], 2),
        ([(-15, 0), (15, 0), (0, 15)], 3),
    ],
)
def test_lights_are_counted_through_noise_and_exposure(angles, expected):
    rng = np.random.default_rng(0)
    images = photos(TRUTH, angles) * rng.uniform(0.5, 1.2, (len(angles), 1))
    assert learn_basis(images + rng.normal(0, 3, images.shape), SHAPE)[1] == expected


def test_generic_shading_stands_in_for_unseen_lights():
    [front, side] = photos(TRUTH, [(0, 0), (30, 15)])
    basis, _ = learn_basis(front[None], SHAPE)
    assert unexplained(front, basis) < 1e-5
    assert unexplained(side, basis) < 0.7 * unexplained(side, basis[:1])


@given(seeds, st.integers(1, 6))
def test_any_images_give_an_orthonormal_basis(seed, count):
    basis, lights = learn_basis(awkward_images(np.random.default_rng(seed), count), SHAPE)
    assert basis.shape == (3, PIXELS)
    assert 1 <= lights <= min(count, 3)
    np.testing.assert_allclose(basis @ basis.T, np.eye(3), atol=1e-4)
