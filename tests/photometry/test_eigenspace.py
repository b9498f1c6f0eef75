import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from anylight.photometry.eigenspace import learn_eigenspace
from anylight.photometry.normalising import normalised
from tests.photometry.scenes import (
    PIXELS,
    SHADOWLESS,
    SHAPE,
    awkward_images,
    matt_basis,
    photos,
    seeds,
)


def assert_is_normalised(space):
    np.testing.assert_allclose(space.mean.sum(), 1)
    np.testing.assert_allclose(space.axes.sum(axis=1), 0, atol=1e-4)
    np.testing.assert_allclose(space.axes @ space.axes.T, np.eye(len(space.axes)), atol=1e-4)


def test_the_axes_are_the_first_three_principal_axes():
    images = photos(matt_basis(0), SHADOWLESS) + np.random.default_rng(0).normal(0, 2, (6, PIXELS))
    points = normalised(images.astype(float))
    principal = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][:3]
    space = learn_eigenspace(images, SHAPE)
    np.testing.assert_allclose(space.mean, points.mean(axis=0))
    np.testing.assert_allclose(np.abs(space.axes @ principal.T), np.eye(3), atol=1e-6)


def test_a_new_light_of_any_strength_lies_in_the_eigenspace():
    space = learn_eigenspace(photos(matt_basis(0), SHADOWLESS), SHAPE)
    own, other = (normalised(0.3 * photos(matt_basis(seed), [(-20, 12)])[0]) for seed in (0, 1))
    np.testing.assert_allclose(space.back_project(own), own, rtol=1e-3)
    assert np.linalg.norm(space.back_project(other) - other) > 0.1 * np.linalg.norm(other)


@given(seeds, st.integers(1, 6))
def test_any_images_give_a_normalised_eigenspace(seed, count):
    space = learn_eigenspace(awkward_images(np.random.default_rng(seed), count), SHAPE)
    assert len(space.axes) in (2, 3)
    assert_is_normalised(space)
