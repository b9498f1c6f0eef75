import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anylight.photometry.eigenspace import learn_eigenspace
from anylight.photometry.normalising import normalised
from anylight.photometry.residue import (
    MAX_ITERATIONS,
    find_noise,
    project_around,
    project_robustly,
)
from tests.photometry.scenes import (
    PIXELS,
    SHADOWLESS,
    SHAPE,
    awkward_images,
    matt_basis,
    photos,
    rectangle,
    seeds,
)

SPACE = learn_eigenspace(photos(matt_basis(0), SHADOWLESS), SHAPE)
FACE = photos(matt_basis(0), [(12, -8)])[0].astype(float)

rectangles = st.builds(rectangle, *[st.integers(0, 32)] * 2, *[st.integers(8, 32)] * 2)
covers = st.sampled_from([0, 20, 255, 600])


def inner_loop_as_in_the_paper(image, space, noise):
    """Replace the noise by the projection and project again, until the projection settles."""
    projected = space.back_project(image)
    for _ in range(5000):
        noise_rate = 1 - image[~noise].sum() / projected[~noise].sum()
        cleaned = np.where(noise, projected, image / (1 - noise_rate))
        projected, previous = space.back_project(cleaned), projected
        if np.abs(projected - previous).max() < 1e-16:
            return projected, cleaned, noise_rate
    pytest.fail("The paper's iteration did not settle.")


@given(seeds, rectangles, st.sampled_from([0, 20, 255]), rectangles)
def test_the_closed_form_is_the_limit_of_the_papers_iteration(seed, covered, grey, also_left_out):
    grainy = FACE * np.random.default_rng(seed).uniform(0.8, 1.2, PIXELS)
    image, noise = normalised(np.where(covered, grey, grainy)), covered | also_left_out
    projected, cleaned, noise_rate = inner_loop_as_in_the_paper(image, SPACE, noise)
    found = project_around(image, SPACE, noise)
    np.testing.assert_allclose(found.image, projected, rtol=1e-6)
    np.testing.assert_allclose(found.cleaned, cleaned, rtol=1e-6)
    assert found.noise_rate == pytest.approx(noise_rate, abs=1e-8)
    np.testing.assert_allclose(found.coefficients, SPACE.axes @ (cleaned - SPACE.mean), atol=1e-9)
    assert found.cleaned.sum() == pytest.approx(1)


@given(rectangles, covers)
def test_a_planted_rectangle_is_found_to_the_pixel_and_taken_off(planted, grey):
    covered = np.where(planted, grey, FACE)
    found, _ = project_robustly(normalised(covered), SPACE, SHAPE)
    # Between a cover and the picture's edge, a thin strip is outvoted.
    inside = rectangle(3, 3, 58, 58)
    assert np.array_equal(found.noise & inside, planted & inside)
    np.testing.assert_allclose(found.cleaned, normalised(FACE), rtol=1e-3)
    assert found.noise_rate == pytest.approx(1 - FACE.sum() / covered.sum(), abs=1e-4)


def test_the_outer_loop_mends_a_first_mask_that_is_wrong():
    lit = photos(matt_basis(0), [(28, 20)])[0].astype(float)
    planted = rectangle(14, 6, 36, 32)
    image = normalised(np.where(planted, 0, lit))
    for start in (SPACE.mean, SPACE.back_project(image)):
        assert (find_noise(image, start, SPACE, SHAPE) != planted).mean() > 0.05
    found, iterations = project_robustly(image, SPACE, SHAPE)
    assert iterations > 1
    assert (found.noise != planted).mean() < 0.01


def test_a_clean_image_is_left_as_it_is():
    found, iterations = project_robustly(normalised(FACE), SPACE, SHAPE)
    assert (iterations, found.noise.any()) == (1, False)
    assert found.noise_rate == pytest.approx(0, abs=1e-6)
    np.testing.assert_allclose(found.cleaned, normalised(FACE), rtol=1e-6)


@pytest.mark.parametrize("grey", [0, 1, 2000])
def test_residues_are_judged_from_their_peak_and_black_is_no_peak(grey):
    planted = rectangle(0, 0, 64, 28)
    covered = np.where(planted, grey * np.random.default_rng(0).random(PIXELS), FACE)
    noise = find_noise(normalised(covered), normalised(FACE), SPACE, SHAPE)
    assert (noise != planted).mean() < 0.01


def test_lone_pixels_are_not_noise_but_a_small_highlight_is():
    lone, highlight = np.arange(PIXELS) % 37 == 0, rectangle(30, 30, 3, 3)
    image = FACE * np.where(highlight, 2.5, np.where(lone, 0.5, 1))
    noise = find_noise(normalised(image), normalised(FACE), SPACE, SHAPE)
    assert noise[highlight].all()
    assert not noise[~rectangle(28, 28, 7, 7)].any()


def test_a_dark_backdrop_that_changes_does_not_outvote_the_subject():
    subject = rectangle(12, 20, 40, 24)
    space = learn_eigenspace(np.where(subject, photos(matt_basis(0), SHADOWLESS), 10), SHAPE)
    found, _ = project_robustly(normalised(np.where(subject, FACE, 5)), space, SHAPE)
    assert not found.noise.any()


def test_with_no_clean_pixel_the_mean_stands_in():
    found = project_around(normalised(FACE), SPACE, np.ones(PIXELS, bool))
    np.testing.assert_allclose(found.cleaned, SPACE.mean)


@given(seeds, st.integers(1, 4))
def test_any_image_and_eigenspace_give_finite_results(seed, count):
    image, *enrolled = awkward_images(np.random.default_rng(seed), count + 1)
    found, iterations = project_robustly(
        normalised(image), learn_eigenspace(np.array(enrolled), SHAPE), SHAPE
    )
    assert 1 <= iterations <= MAX_ITERATIONS
    assert np.isfinite([found.cleaned, found.image]).all()
    assert -np.inf < found.noise_rate <= 1
    assert found.image.sum() == pytest.approx(1, abs=1e-3)
