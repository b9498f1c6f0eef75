import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anylight.detection.face import Framing
from anylight.recognition.features import Features
from anylight.recognition.person import PersonModel, learn_person
from tests.data import ENROLMENT_LIGHTS
from tests.faces import ask, crop, enrolment, features_of, gallery_of, person, whole


def features(pixels):
    return features_of(whole(pixels))


@settings(max_examples=5)
@given(st.permutations(range(5)))
def test_the_order_of_the_images_does_not_matter(order):
    faces = enrolment(0)
    assert learn_person([faces[n] for n in order], Framing.WHOLE).to_bytes() == person(0).to_bytes()


def test_stored_faces_and_models_give_the_same_model():
    faces = [Features.from_bytes(face.to_bytes()) for face in enrolment(0)]
    stored = learn_person(faces, Framing.WHOLE).to_bytes()
    assert PersonModel.from_bytes(stored).to_bytes() == person(0).to_bytes()


@pytest.mark.parametrize("good", [2, 5])
@pytest.mark.parametrize("bad", ["somebody else", "noise"])
def test_one_bad_image_is_named_and_left_out(good, bad):
    noise = np.random.default_rng(0).integers(0, 256, (192, 168))
    faces = [*enrolment(0)[:good], features(noise if bad == "noise" else crop(40))]
    model = learn_person(faces, Framing.WHOLE)
    assert model.odd_ones(faces) == [good]
    assert len(model.aligned_images(faces)) == good
    gallery = gallery_of(range(1, 5)).updated({"0": model})
    assert [ask(crop(seed, 40, 10), gallery).key for seed in (0, 40)] == ["0", None]


def test_of_two_images_that_disagree_both_are_doubted():
    faces = [features(crop(0)), features(crop(1))]
    assert learn_person(faces, Framing.WHOLE).odd_ones(faces) == [0, 1]


def test_enrolment_images_are_laid_on_each_other():
    moves = [(0, 0), (5, -3), (-4, 4), (2, 6), (-6, -2)]
    faces = [features(crop(0, shift=move, turn=move[0] / 2)) for move in moves]
    inside = np.s_[:, 8:-8, 8:-8]
    before = np.stack([face.face.sample() for face in faces])[inside]
    after = learn_person(faces, Framing.WHOLE).aligned_images(faces).reshape(-1, 64, 64)[inside]
    assert after.std(axis=0).mean() < before.std(axis=0).mean() / 5


def test_a_shaky_enrolment_recognises_in_deep_shadow():
    faces = [
        features(crop(0, *light, shift=(3 * n - 6, 4 - 2 * n), turn=n - 2))
        for n, light in enumerate(ENROLMENT_LIGHTS)
    ]
    gallery = gallery_of(range(1, 16)).updated({"0": learn_person(faces, Framing.WHOLE)})
    assert ask(crop(0, -75, 20), gallery).key == "0"
