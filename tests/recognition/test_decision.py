import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anylight.detection.face import Framing
from anylight.matching.cohort import confidence
from anylight.recognition.admission import lookalike
from anylight.recognition.decision import MIN_CONFIDENCE, RejectReason
from anylight.recognition.person import learn_person
from anylight.recognition.ranking import Candidate
from anylight.recognition.relit import Relit
from tests.faces import ask, crop, enrolment, features_of, gallery_of, person, whole

SIZES = [1, 2, 5, 16]
SHAPE = (192, 168)


def no_faces():
    rng = np.random.default_rng(0)
    rows, columns = np.indices(SHAPE)
    for n in range(10):
        clouds = cv2.GaussianBlur(rng.normal(size=SHAPE), (0, 0), 1 + n)
        yield 128 + 50 * clouds / clouds.std()
        yield 128 + 100 * np.sin((rows * np.cos(n) + columns * np.sin(n)) / (2 + 3 * n))
        yield rng.integers(0, 256, SHAPE)
        yield rng.integers(0, 256, (1 + n, 2))
        yield rng.poisson(1, SHAPE)


@pytest.mark.parametrize("size", SIZES)
def test_the_enrolled_are_named_and_strangers_are_not(size):
    gallery = gallery_of(range(size))
    for light in [(5, 5), (50, 10), (-75, 20)]:
        assert ask(crop(0, *light), gallery).key == "0"
        strangers = [ask(crop(seed, *light), gallery) for seed in range(40, 48)]
        assert {(found.key, found.decision.reject_reason) for found in strangers} == {
            (None, RejectReason.NO_MATCH)
        }


@pytest.mark.parametrize("size", SIZES)
def test_what_is_no_face_is_nobody(size):
    gallery = gallery_of(range(size))
    assert [ask(pixels, gallery).key for pixels in no_faces()] == [None] * 50


def test_noise_has_no_confidence_at_all():
    rng, gallery = np.random.default_rng(1), gallery_of(range(16))
    assert (
        max(ask(rng.integers(0, 256, SHAPE), gallery).decision.confidence for _ in range(50)) == 0
    )


@pytest.mark.parametrize("level", [0, 252])
def test_a_black_or_burnt_frame_is_blamed_on_the_picture(level):
    pixels = level + np.random.default_rng(0).poisson(1, SHAPE)
    assert (
        ask(pixels, gallery_of(range(5))).decision.reject_reason is RejectReason.TOO_LITTLE_DETAIL
    )


def test_an_empty_gallery_has_no_candidates():
    found = ask(crop(0), gallery_of([]))
    assert (found.key, found.decision.reject_reason, found.candidates) == (
        None,
        RejectReason.NOBODY_ENROLLED,
        [],
    )


@pytest.mark.parametrize("size", SIZES)
def test_two_who_fit_equally_are_both_refused_at_any_threshold(size):
    twin = learn_person(enrolment(0)[1:], Framing.WHOLE)
    gallery = gallery_of(range(size)).updated({"twin": twin})
    pixels = crop(0, 30, 10)
    found = ask(pixels, gallery, top_k=2, min_confidence=0)
    assert (found.key, found.decision.reject_reason) == (None, RejectReason.AMBIGUOUS)
    assert {candidate.key for candidate in found.candidates} == {"0", "twin"}
    for key in "0", "twin":
        claim = ask(pixels, gallery, claimed=key, min_confidence=0)
        assert claim.decision.reject_reason is RejectReason.AMBIGUOUS


def test_a_methods_wrong_choice_is_not_named():
    class Mistaken(Relit):
        def rank(self, *_):
            return [Candidate("1", 1e9)]

    found = ask(crop(0, 30, 10), gallery_of(range(5)), ranker=Mistaken())
    assert (found.key, found.candidates[0].key) == (None, "1")


def test_verification_gives_recognitions_confidence():
    gallery, pixels = gallery_of(range(5)), crop(2, 50, 10)
    confidences = {key: ask(pixels, gallery, claimed=key).decision.confidence for key in gallery}
    assert confidences.pop("2") == ask(pixels, gallery).decision.confidence >= MIN_CONFIDENCE
    assert max(confidences.values()) < MIN_CONFIDENCE


def test_a_lookalike_is_somebody_else():
    gallery, face = gallery_of(range(5)), features_of(whole(crop(2, 10, 10)))
    assert [lookalike(face, gallery, key) for key in (None, "1", "2")] == ["2", "2", None]


def test_things_of_a_like_shape_are_not_taken_for_each_other():
    def thing(seed, exposure):
        rng = np.random.default_rng(seed)
        scene = np.full(SHAPE, 20.0)
        cv2.ellipse(scene, (84, 96), (50, 70 - 4 * seed), 0, 0, 360, 160, -1)
        pattern = cv2.GaussianBlur(rng.normal(size=SHAPE), (0, 0), 3)
        scene *= np.where(scene > 20, 1 + 0.2 * pattern / pattern.std(), 1)
        return exposure * scene + np.random.default_rng(int(100 * exposure)).normal(size=SHAPE)

    model = learn_person([features_of(whole(thing(0, 1)))], Framing.WHOLE)
    gallery = gallery_of([]).updated({"thing": model})
    assert (model.facelike, person(0).facelike) == (False, True)
    assert [ask(thing(seed, 0.7), gallery).key for seed in range(6)] == ["thing"] + [None] * 5


@given(st.floats(0, 10), st.floats(0, 1), st.integers(1, 40_000))
def test_confidence_rises_with_the_score_and_compounds_over_the_gallery(score, gain, clusters):
    assert 0 <= confidence(score, clusters) <= confidence(score + gain, clusters) <= 1
    assert confidence(score, clusters) == pytest.approx(confidence(score, 1) ** clusters, abs=1e-9)
