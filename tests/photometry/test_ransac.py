import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anylight.photometry.ransac import align, draw_pixels, scattered, synthesise
from tests.photometry.scenes import (
    PIXELS,
    SHAPE,
    SIDE,
    awkward_images,
    light,
    matt_basis,
    rectangle,
    seeds,
)

ORDER = scattered(SHAPE)
BASES = np.stack([np.rint(0.6 * matt_basis(seed))[:, ORDER] for seed in range(4)]).astype(np.int8)
BASIS = BASES[0]
T = 6


def fit(image, bases=BASES[:1], tolerances=(T,), max_refits=50):
    image = image.astype(np.float32)
    draws = draw_pixels(image, 256, np.random.default_rng(0))
    return align(np.ascontiguousarray(bases), image, draws, np.float32(tolerances), max_refits)


def noisy(image):
    return np.maximum(image + np.random.default_rng(0).normal(0, 2, PIXELS), 0)


def test_every_beginning_of_the_scattered_order_is_an_even_grid():
    assert sorted(ORDER) == list(range(PIXELS))
    for step in (2, 4):
        rows, columns = np.divmod(ORDER[: PIXELS // step**2], SIDE)
        assert not (rows % step).any()
        assert not (columns % step).any()


def test_pixels_are_drawn_among_the_lit():
    image = synthesise(BASIS, light(70, 0))
    draws = draw_pixels(image, 500, np.random.default_rng(0))
    assert draws.shape == (500, 3)
    assert image[draws].min() >= image.mean()


@given(seeds, st.floats(-60, 60), st.floats(-40, 40), st.floats(0, 0.4))
def test_planted_outliers_are_exactly_the_outliers_found(seed, azimuth, elevation, share):
    rng, lamp = np.random.default_rng(seed), light(azimuth, elevation)
    image = synthesise(BASIS, lamp)
    planted = rng.random(PIXELS) < share
    darker = (image > 4 * T) & (rng.random(PIXELS) < 0.5)
    wrong = np.where(darker, 0, image + rng.uniform(3 * T, 80, PIXELS))
    image = np.where(planted, wrong, image)
    [found], [[support]] = fit(image)
    np.testing.assert_allclose(found, lamp, atol=1e-3)
    assert np.array_equal(np.abs(image - synthesise(BASIS, found)) >= T, planted)
    assert support == PIXELS - planted.sum()


def test_attached_shadow_counts_as_support():
    image = synthesise(BASIS, light(85, 0))
    assert (image == 0).mean() > 0.3
    assert fit(image)[1].item() == PIXELS


def test_supports_are_counted_at_each_tolerance():
    image, tolerances = noisy(synthesise(BASIS, light(40, 10))), (T, 0.5, 2, 20)
    lights, supports = fit(image, BASES, tolerances)
    for basis, lamp, counts in zip(BASES, lights, supports, strict=True):
        errors = np.abs(image - synthesise(basis, lamp))
        np.testing.assert_allclose(counts, [(errors < t).sum() for t in tolerances], atol=1)


def test_the_refit_ends_on_least_squares_over_its_own_lit_inliers():
    lamp = light(50, -20)
    image = np.where(rectangle(8, 8, 30, 30)[ORDER], 200, noisy(synthesise(BASIS, lamp)))
    [drawn], [refitted] = fit(image, max_refits=0)[0], fit(image)[0]
    synthesis = synthesise(BASIS, refitted)
    used = (np.abs(image - synthesis) < T) & (synthesis > T)
    solved = np.linalg.lstsq(BASIS.T[used].astype(float), image[used])[0]
    np.testing.assert_allclose(refitted, solved, atol=1e-4)
    assert np.linalg.norm(refitted - lamp) < np.linalg.norm(drawn - lamp) / 2


@pytest.mark.parametrize("owner", range(len(BASES)))
def test_the_owner_has_the_largest_support_whoever_stands_beside(owner):
    image = noisy(synthesise(BASES[owner], light(-55, 20)))
    image[rectangle(20, 0, 30, 40)[ORDER]] = 90
    supports = fit(image, BASES)[1][:, 0]
    assert supports.argmax() == owner
    assert supports[owner] == fit(image, BASES[[owner]])[1].item()


@given(seeds)
def test_any_image_and_basis_give_a_finite_light(seed):
    image, *rows = awkward_images(np.random.default_rng(seed), 4)
    lights, supports = fit(image, (np.array([rows]) // 2).astype(np.int8))
    assert np.isfinite(lights).all()
    assert 0 <= supports.item() <= PIXELS
