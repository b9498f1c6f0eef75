import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anylight.detection.face import SIDE
from anylight.recognition.relit import Relit
from anylight.recognition.scores import register
from tests.faces import ask, crop, gallery_of, scored, whole

PEOPLE = range(16)
HARSH_LIGHTS = [(50, 10), (-75, 20), (0, 65), (20, -45)]


def covered(pixels, rows, columns):
    pixels = pixels.copy()
    pixels[rows, columns] = np.random.default_rng(0).integers(0, 256, pixels[rows, columns].shape)
    return pixels


@pytest.mark.parametrize("images", [1, 5])
@pytest.mark.parametrize("light", HARSH_LIGHTS)
def test_people_are_ranked_first_under_lights_that_were_not_enrolled(light, images):
    gallery = gallery_of(PEOPLE, images)
    best = [ask(crop(seed, *light), gallery).candidates[0].key for seed in range(6)]
    assert best == [str(seed) for seed in range(6)]


def test_more_images_give_more_evidence():
    one, five = (
        np.mean([ask(crop(seed, -75, 20), gallery).candidates[0].score for seed in range(6)])
        for gallery in (gallery_of(PEOPLE, 1), gallery_of(PEOPLE))
    )
    assert five > 1.1 * one


@pytest.mark.parametrize("half", [np.s_[:96, :], np.s_[96:, :], np.s_[:, :84], np.s_[:, 84:]])
def test_half_a_face_is_enough(half):
    assert ask(covered(crop(3, 30, 10), *half), gallery_of(PEOPLE)).key == "3"


def test_the_exposure_does_not_matter():
    assert ask(crop(3, 30, 10) / 10, gallery_of(PEOPLE)).key == "3"


@settings(max_examples=15)
@given(*[st.floats(-8, 8)] * 2, st.floats(-5, 5), st.floats(0.95, 1.05))
def test_registration_undoes_a_shift_a_turn_and_a_scale(right, down, turn, scale):
    found = ask(crop(2, 40, 10, shift=(right, down), turn=turn, scale=scale), gallery_of(PEOPLE))
    inside = np.s_[8:-8, 8:-8]
    steady, registered = (
        whole(crop(2, 40, 10)).sample()[inside],
        register(found.scores).sample()[inside],
    )
    assert found.key == "2"
    assert np.linalg.norm(registered - steady) < 0.1 * np.linalg.norm(steady)


def test_a_face_that_is_in_place_is_not_moved():
    face = whole(crop(2, 15, 10))
    assert register(scored(face, gallery_of(PEOPLE))) is face


def test_candidates_are_distinct_people_best_first():
    candidates = ask(crop(4, 50, 10), gallery_of(PEOPLE), top_k=100).candidates
    assert sorted(candidate.key for candidate in candidates) == sorted(map(str, PEOPLE))
    scores = [candidate.score for candidate in candidates]
    assert scores == sorted(scores, reverse=True)


def test_the_explanation_marks_a_cover_and_draws_what_is_under_it():
    bare = crop(3, 30, 10)
    probe = register(ask(covered(bare, slice(96, None), slice(84)), gallery_of(PEOPLE)).scores)
    seen = Relit().explain(probe, gallery_of([3]), "3")
    cover = np.zeros((SIDE, SIDE), bool)
    cover[SIDE // 2 :, : SIDE // 2] = True
    truth = whole(bare).sample()
    assert (seen.noise_mask & cover).sum() / (seen.noise_mask | cover).sum() > 0.7
    assert np.linalg.norm((seen.reconstruction - truth)[cover]) < 0.2 * np.linalg.norm(truth[cover])


def test_the_explanation_trusts_a_bare_face_and_not_a_strangers():
    own, strangers = (
        Relit()
        .explain(register(ask(crop(seed, 10, 10), gallery_of([3])).scores), gallery_of([3]), "3")
        .noise_mask
        for seed in (3, 40)
    )
    assert own.mean() < 0.05
    assert strangers.mean() > 0.3
