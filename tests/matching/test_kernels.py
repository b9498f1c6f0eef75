"""Each compiled loop, against the plain NumPy that it stands for."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anylight.matching import codes
from anylight.matching.codes import BANDS, CELLS, COARSE, MARGIN, encode, respond, template
from anylight.matching.elastic import REACH, WIDTH, neighbourhoods
from anylight.matching.scanning import scan, sketches
from anylight.matching.search import TRANSFORMS, search, transformed
from anylight.matching.transforms import MOVEMENTS, warp_of

seeds = st.integers(0, 2**32 - 1)
quick = settings(max_examples=10)


def canvas(seed, band=COARSE):
    side = round(band.side * (1 + 2 * MARGIN))
    return np.random.default_rng(seed).normal(size=(side, side)).astype(np.float32)


def words_of(seed, band=COARSE):
    return encode(respond(canvas(seed, band), 0), band)


def leads(first, second):
    """Agreeing bits beyond half, for each cell of templates (..., 2, cells)."""
    return 64 - np.bitwise_count(first ^ second).astype(int).sum(axis=-2)


@quick
@given(seeds)
def test_responses_are_the_filters_correlations(seed):
    log = canvas(seed)
    expected = [cv2.filter2D(log, -1, k, borderType=cv2.BORDER_REFLECT) for k in codes._filters()]
    np.testing.assert_allclose(respond(log, 0), expected, atol=0.01)


@quick
@given(seeds, *[st.floats(-0.05, 0.05)] * 2, st.floats(-5, 5))
def test_a_smooth_light_changes_no_response(seed, down, across, level):
    log = canvas(seed)
    rows, columns = np.indices(log.shape)
    lit = (log + down * rows + across * columns + level).astype(np.float32)
    inside = np.s_[:, 3:-3, 3:-3]
    np.testing.assert_allclose(respond(lit, 0)[inside], respond(log, 0)[inside], atol=1e-4)


def test_flat_regions_agree_by_chance_alone():
    flat = np.zeros_like(canvas(0))
    first, second = (template(encode(respond(flat, seed), COARSE), COARSE) for seed in (0, 1))
    assert abs(leads(first, second).mean()) < 3


@pytest.mark.parametrize("band", BANDS)
def test_a_template_holds_the_signs_at_its_points(band):
    responses = respond(canvas(1, band), 0)
    signs = np.packbits(responses > 0, axis=0, bitorder="little")[0]
    stored = np.ascontiguousarray(template(encode(responses, band), band).T).view(np.uint8)
    for cell, (row, column) in zip(stored, band.corners, strict=True):
        points = signs[row :: band.stride, column :: band.stride][:4, :4]
        np.testing.assert_array_equal(cell.reshape(4, 4), points)


@quick
@given(seeds, st.integers(-4, 4), st.integers(-4, 4))
def test_the_search_finds_a_planted_shift(seed, down, across):
    words = words_of(seed)
    best = search(words, template(words, COARSE, (down, across))[None]).argmax()
    np.testing.assert_allclose(TRANSFORMS[best] * COARSE.side, (down, across, 0, 0), atol=1e-9)


@quick
@given(seeds)
def test_the_search_sums_squared_leads(seed):
    words, other = words_of(seed), template(words_of(seed + 1), COARSE)
    at_rest = int(np.flatnonzero(~TRANSFORMS.any(axis=1))[0])
    votes = np.maximum(leads(transformed(words, TRANSFORMS[[at_rest]])[0], other), 0) ** 2 // 8
    assert search(words, other[None])[0, at_rest] == votes.sum()


@quick
@given(seeds)
def test_a_scan_takes_each_template_at_its_best_pose(seed):
    rng = np.random.default_rng(seed)
    probe, enrolled = (sketches(rng.integers(0, 2**64, (n, 2, CELLS), np.uint64)) for n in (3, 37))
    enrolled[..., 5] = probe[..., 1]
    each = leads(probe.transpose(2, 0, 1)[:, None], enrolled.transpose(2, 0, 1))
    expected = (np.maximum(each, 0) ** 2 // 2).sum(axis=-1).max(axis=0)
    np.testing.assert_array_equal(scan(probe, enrolled), expected)


@pytest.mark.parametrize("band", BANDS)
def test_each_cell_takes_its_best_look_at_every_place(band):
    words = words_of(1, band)
    templates = np.stack([template(words_of(seed, band), band) for seed in (2, 3, 4)])
    found = neighbourhoods(words, band, np.array([[templates, templates]]), np.zeros((1, 4)))[0][0]
    for down, across in [(0, 0), (-3, 2), (3, -3)]:
        expected = leads(template(words, band, (down, across)), templates).max(axis=0)
        np.testing.assert_array_equal(found[:, (REACH + down) * WIDTH + REACH + across], expected)


@given(st.tuples(*[st.floats(-0.1, 0.1)] * 4))
def test_a_warp_moves_cells_as_its_pose_does(transform):
    down, across = (np.indices((8, 8)).reshape(2, CELLS) + 0.5) / 8
    x, y, _ = warp_of(np.array(transform)) @ [across, down, np.ones(CELLS)]
    np.testing.assert_allclose(
        np.stack([y - down, x - across], 1), MOVEMENTS @ transform, atol=1e-12
    )
