"""Inspection of a rendered part, through the library."""

from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anylight.imaging.picture import Box
from anylight.imaging.views import as_bytes
from anylight.inspection import appearance
from anylight.inspection.defects import THRESHOLD, Expectation, find_defects
from anylight.inspection.regions import MAX_REGIONS, Region, regions_in
from anylight.papers import Cleaner
from tests.parts import LIGHTS, NEW_LIGHTS, SHAPE, marked, painted, photo, photos
from tests.photometry.scenes import awkward_images, seeds

DEFECTS = {
    "scratch": (np.s_[110:112, 120:160], 0.2),
    "spot": (np.s_[90:96, 150:156], 0.2),
    "stain": (np.s_[88:114, 126:152], 0.8),
    "bright scratch": (np.s_[110:112, 120:160], 1.6),
    "bright stain": (np.s_[100:126, 126:152], 1.2),
}
SPOT, LIGHT = DEFECTS["spot"][0], NEW_LIGHTS[0]


@cache
def cleaner(backdrop=0.03):
    return Cleaner().fit(painted(one) for one in photos(0, backdrop=backdrop))


def box_of(place):
    rows, columns = place
    return Box(columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start)


def boxes(cleaning):
    return np.array([list(vars(region.box).values()) for region in cleaning.regions])


def jpeg(image):
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 60])[1], -1)


@pytest.mark.parametrize("backdrop", [0.03, 1.05], ids=["black", "white"])
def test_highlights_and_shadows_of_enrolled_and_new_lights_are_no_defects(backdrop):
    for light in [*LIGHTS, *NEW_LIGHTS]:
        found = cleaner(backdrop).clean(photo(0, light, backdrop=backdrop, grain=1))
        assert (found.regions, found.noise_rate) == ([], 0), light


def test_the_shadows_of_a_light_that_was_not_enrolled_are_noise_until_it_is():
    low = photo(0, (65, 0), grain=1)
    assert cleaner().clean(low).regions
    assert not Cleaner().fit([*photos(0), photo(0, (65, 0))]).clean(low).regions


@pytest.mark.parametrize("kind", DEFECTS)
def test_a_defect_is_outlined_and_filled_in_with_the_parts_colour(kind):
    (place, brightness), good = DEFECTS[kind], painted(photo(0, LIGHT)) // 2
    bad = marked(good, place, brightness)
    found = cleaner().clean(bad)
    [region] = found.regions
    np.testing.assert_allclose(boxes(found)[0], list(vars(box_of(place)).values()), atol=2)
    assert region.area == found.noise_mask.sum() == pytest.approx(box_of(place).area, rel=0.25)
    assert np.array_equal(found.cleaned[~found.noise_mask], bad[~found.noise_mask])
    assert np.abs(found.cleaned - good.astype(int))[found.noise_mask].mean() < 7
    grey_sums = [
        cv2.cvtColor(one, cv2.COLOR_RGB2GRAY).sum(dtype=float) for one in (found.cleaned, bad)
    ]
    assert found.noise_rate == pytest.approx(1 - grey_sums[0] / grey_sums[1], rel=0.05)


def test_the_filling_takes_the_colour_of_the_light():
    good = (painted(photo(0, LIGHT)) * [0.6, 0.7, 1]).astype(np.uint8)
    filled = cleaner().clean(marked(good, SPOT, 0)).cleaned
    np.testing.assert_allclose(filled[SPOT].mean((0, 1)), good[SPOT].mean((0, 1)), rtol=0.06)


def test_a_higher_threshold_passes_the_stain_and_then_the_spot():
    bad = marked(marked(photo(0, LIGHT), *DEFECTS["stain"]), np.s_[120:126, 160:166], 0.2)
    fitted = Cleaner().fit(photos(0))
    counts = [len(fitted.set_params(threshold=t).clean(bad).regions) for t in (0.08, 0.25, 0.9)]
    assert counts == [2, 1, 0]


@settings(max_examples=12)
@given(
    st.integers(-20, 20), st.integers(-25, 25), st.integers(-12, 12), st.sampled_from(NEW_LIGHTS)
)
def test_a_part_that_lies_askew_is_registered_first(turn, right, down, light):
    good = photo(0, light, turn, (right, down))
    assert not cleaner().clean(good).regions
    place = np.s_[100 + down : 102 + down, 120 + right : 160 + right]
    found = cleaner().clean(marked(good, place, 0.2))
    np.testing.assert_allclose(boxes(found), [[120 + right, 100 + down, 40, 2]], atol=1)


def test_enrolled_images_are_registered_too():
    moves = np.random.default_rng(0).integers(-8, 9, (len(LIGHTS), 3)).tolist()
    fitted = Cleaner().fit(
        photo(0, at, m[0], (m[1], m[2])) for at, m in zip(LIGHTS, moves, strict=True)
    )
    found = fitted.clean(marked(photo(0, LIGHT), SPOT, 0.2))
    assert [region.box for region in found.regions] == [box_of(SPOT)]
    assert np.abs(found.projection - photo(0, LIGHT)).mean() < 2.3


def test_where_shadows_come_and_go_a_lone_spot_is_still_found_and_a_shadow_is_not():
    lit, cells = np.full((80, 80), 100, np.float32), np.ones((40, 40), bool)
    residues = np.zeros((2, 40, 40), np.float32)
    residues[:, :15] = 0.8
    expected = Expectation(lit, residues, ~cells, cells, cells, cells, guessed=False)
    image = lit + np.random.default_rng(0).standard_normal(lit.shape, np.float32)
    image[10:16, 10:16] = image[5:20, 40:70] = 20
    noise = find_defects(image, expected, THRESHOLD)
    assert noise[10:16, 10:16].sum() == noise.sum() == 36


@pytest.mark.parametrize(
    ("change", "spot", "shape"),
    [
        (jpeg, [150, 90, 6, 6], SHAPE),
        (lambda image: image // 4, [150, 90, 6, 6], SHAPE),
        (lambda image: marked(image, ..., 1.5), [150, 90, 6, 6], SHAPE),
        (lambda image: image.repeat(3, 0).repeat(3, 1), [450, 270, 18, 18], SHAPE),
        (lambda image: cv2.resize(image, (210, 150), None, 0, 0, 3), [112, 67, 5, 5], (150, 210)),
        (lambda image: image[:, 40:250], [110, 90, 6, 6], (200, 210)),
    ],
    ids=["jpeg", "dim", "overexposed", "larger", "smaller", "cut"],
)
def test_another_exposure_or_size_changes_nothing_but_the_pixels_of_the_box(change, spot, shape):
    good = photo(0, LIGHT)
    assert not cleaner().clean(change(good)).regions
    found = cleaner().clean(change(marked(good, SPOT, 0.2)))
    np.testing.assert_allclose(boxes(found), [spot], atol=2)
    assert found.noise_mask.shape == found.projection.shape == found.cleaned.shape == shape


def test_a_white_backdrop_does_not_hide_a_stain_on_a_dark_part():
    def dark(light, turn=0):
        on_black, on_white = (photo(0, light, turn, backdrop=grey).astype(float) for grey in (0, 1))
        return as_bytes(on_white - 0.7 * on_black)

    fitted = Cleaner().fit(map(dark, LIGHTS))
    assert not fitted.clean(dark(LIGHT)).regions + fitted.clean(dark(LIGHT, 15)).regions
    assert len(fitted.clean(marked(dark(LIGHT), *DEFECTS["stain"])).regions) == 1


def test_one_image_is_enough_under_its_own_light():
    fitted, good = Cleaner().fit([photo(0, LIGHT)]), photo(0, LIGHT, grain=1)
    assert not fitted.clean(good).regions
    for place, brightness in list(DEFECTS.values())[:3]:
        assert len(fitted.clean(marked(good, place, brightness)).regions) == 1


def test_past_the_limits_the_model_is_reduced_and_keeps_the_images_that_differ(monkeypatch):
    monkeypatch.setattr(appearance, "MAX_PIXELS", 100 * 140)
    monkeypatch.setattr(appearance, "MAX_IMAGES", len(LIGHTS))
    fitted = Cleaner().fit([photo(0, (0, 0), grain=n) for n in range(1, 10)] + photos(0))
    assert fitted.appearance_.images.shape == (len(LIGHTS), 100, 140)
    found = fitted.clean(marked(photo(0, LIGHTS[-1]), SPOT, 0.2))
    assert found.regions == [Region(box_of(SPOT), 36)]


@settings(max_examples=25)
@given(seeds, st.integers(1, 3), st.sampled_from([(64, 64), (1, 4096), (512, 8)]), st.booleans())
@pytest.mark.filterwarnings("error")
def test_any_images_give_finite_results(seed, count, shape, rigid):
    image, *enrolled = awkward_images(np.random.default_rng(seed), count + 1).reshape(-1, *shape)
    found = Cleaner(rigid=rigid).fit(enrolled).clean(image)
    assert np.isfinite([found.projection, found.cleaned]).all()
    assert np.isfinite([found.noise_rate, *found.coefficients]).all()


def test_regions_come_largest_first_with_near_pieces_joined_and_at_most_so_many():
    mask = np.zeros((200, 200), bool)
    mask[100::8, ::8] = mask[10, 10:20] = mask[10, 23:30] = mask[30:35, 50:54] = True
    regions = regions_in(mask, Box(1000, 0, 400, 400))
    assert regions[:2] == [Region(Box(1100, 60, 8, 10), 80), Region(Box(1020, 20, 40, 2), 68)]
    assert len(regions) == MAX_REGIONS
