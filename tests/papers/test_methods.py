from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from anylight.detection.face import SIDE, Face, Framing
from anylight.imaging.decoding import decode
from anylight.imaging.picture import Picture
from anylight.inspection.defects import THRESHOLD
from anylight.photometry.basis import learn_basis
from anylight.recognition import svm
from anylight.recognition.cleaning import clean_subject, learn_appearance, telling_images
from anylight.recognition.lighting import learn_light
from anylight.recognition.pa_ransac import PaRansac
from anylight.recognition.scores import register
from tests.data import ENROLMENT_LIGHTS, crop_png
from tests.faces import scored
from tests.papers.heads import enrolled_faces, face, gallery_of, person
from tests.photometry.scenes import SHADOWLESS, SHAPE, matt_basis, photos, unexplained

SEEDS = range(4)
PATCH = np.s_[30:54, 8:32]


@pytest.fixture(scope="module")
def gallery():
    return gallery_of({str(seed): person(seed) for seed in SEEDS})


@pytest.fixture(scope="module")
def images():
    return {str(seed): person(seed).aligned_images(enrolled_faces(seed)) for seed in SEEDS}


def painted(whole_face, grey):
    """With `PATCH` of its frame in one grey."""
    pixels = whole_face.pixels.copy()
    pixels[tuple(slice(2 * side.start, 2 * side.stop) for side in PATCH)] = grey
    return replace(whole_face, pixels=pixels)


def dimmed(whole_face, share):
    return replace(whole_face, pixels=whole_face.pixels * share)


def test_a_model_kept_at_a_byte_a_pixel_is_within_a_percent_of_the_exact_one():
    images = photos(matt_basis(0), SHADOWLESS)
    assert unexplained(learn_light(images).basis, learn_basis(images, SHAPE)[0]) < 0.01


@pytest.mark.parametrize("seed", SEEDS)
def test_pa_ransac_sees_past_side_light_and_a_cover(gallery, seed):
    ranked = PaRansac().rank(scored(painted(face(seed, 45, 10), 230), gallery), gallery, 10)
    assert ranked[0].key == str(seed)
    assert sorted(candidate.key for candidate in ranked) == sorted(gallery)
    assert ranked == sorted(ranked, key=lambda candidate: -candidate.score)
    assert ranked[0].support == max(candidate.support for candidate in ranked)


def test_pa_ransac_explains_with_the_fit_that_it_ranked_by(gallery):
    probe = scored(painted(face(1, 15, 10), 0), gallery)
    [best] = PaRansac().rank(probe, gallery, 1)
    seen = PaRansac().explain(register(probe), gallery, best.key)
    assert best.support == pytest.approx(1 - seen.noise_mask.mean(), abs=1e-3)
    relit = np.maximum(best.light @ gallery[best.key].light.basis, 0)
    np.testing.assert_allclose(relit, seen.reconstruction.ravel(), atol=0.01)
    assert seen.noise_mask[PATCH].mean() > 0.95
    assert seen.noise_mask.sum() < 1.2 * seen.noise_mask[PATCH].size
    assert np.abs(seen.reconstruction - face(1, 15, 10).sample())[PATCH].mean() < 10


def test_in_a_crowd_the_rounds_keep_the_best_and_the_order_of_enrolment_plays_no_part(gallery):
    probe, rng = scored(face(2, -40, 15), gallery), np.random.default_rng(0)
    crowd = dict(gallery)
    for n in range(450):
        blend = rng.dirichlet(np.ones(len(SEEDS)))
        basis = np.tensordot(blend, [person(seed).light.scattered_basis for seed in SEEDS], 1)
        light = replace(person(0).light, scattered_basis=basis.astype(np.int8))
        crowd[f"blend {n}"] = replace(person(0), light=light)
    forwards, backwards = gallery_of(crowd), gallery_of(dict(reversed(crowd.items())))
    in_one_round = PaRansac().rank(probe, forwards, len(crowd))
    assert len(in_one_round) == len(crowd)
    assert PaRansac().rank(probe, forwards, 3) == in_one_round[:3]
    assert PaRansac().rank(probe, backwards, 20) == PaRansac().rank(probe, forwards, 20)


def test_both_methods_ignore_the_lights_strength(gallery, images):
    bright, dim = (dimmed(face(3, 25, 5), share) for share in (1, 1 / 8))
    placed = scored(bright, gallery)
    bright, dim = (
        replace(placed, relit=partial(replace, placed.relit(), face=one)) for one in (bright, dim)
    )
    for method in (PaRansac(), svm.train_svm(images)):
        ranked = [[(c.key, c.score) for c in method.rank(one, gallery, 4)] for one in (bright, dim)]
        assert ranked[0] == ranked[1]
        assert method.rank(dim, gallery, 1)[0].key == "3"


def test_the_svm_is_the_same_in_any_order_and_after_storage(gallery, images):
    trained = svm.train_svm(images)
    assert svm.train_svm(dict(reversed(images.items()))).to_bytes() == trained.to_bytes()
    probe, restored = scored(face(1, 10, 10), gallery), svm.Svm.from_bytes(trained.to_bytes())
    assert restored.rank(probe, gallery, 4) == trained.rank(probe, gallery, 4)


@pytest.mark.parametrize(
    ("people", "each"), [(svm.MAX_PEOPLE + 1, 1), (2, svm.MAX_IMAGES // 2 + 1)]
)
def test_the_svm_refuses_past_its_limits(people, each):
    own = np.broadcast_to(np.float32(1), (each, SIDE * SIDE))
    with pytest.raises(svm.TooLargeForSvm, match=f"{svm.MAX_PEOPLE:,} people"):
        svm.train_svm(dict.fromkeys(map(str, range(people)), own))


@pytest.mark.slow
def test_the_svm_tells_a_thousand_apart():
    lights = [(-15, 0), (15, 0), (0, 15)]
    trained = svm.train_svm({str(n): photos(matt_basis(n), lights) for n in range(1000)})
    for n in range(0, 1000, 50):
        [image] = photos(matt_basis(n), [(5, 5)])
        probe = Face.whole(Picture.of(image.reshape(SIDE, SIDE)))
        assert trained.ranking(probe, 1)[0].key == str(n)


def cleaned(seed, image):
    """As under face framing."""
    faces = telling_images(person(seed), enrolled_faces(seed))
    pictures = [decode(crop_png(seed, *ENROLMENT_LIGHTS[n])) for n in faces]
    model = learn_appearance(person(seed), Framing.FACE, list(faces.values()), pictures)
    picture = Picture.of(image)
    placed = register(scored(Face.whole(picture), gallery_of({"": person(seed)})))
    return clean_subject(picture, placed, model, THRESHOLD)


@pytest.mark.parametrize("grey", [0, 255])
def test_cleaning_keeps_clean_pixels_and_restores_covered_ones(grey):
    bare, patch = 0.75 * decode(crop_png(0, 10, 10)).pixels, np.s_[90:162, 21:84]
    covered = bare.copy()
    covered[patch] = grey
    found = cleaned(0, covered)
    noise = found.noise_mask
    assert noise[patch].mean() > 0.98
    assert found.noise_fraction < 1.15 * noise[patch].size / noise.size
    np.testing.assert_allclose(found.cleaned[~noise], covered[~noise], rtol=1e-4)
    np.testing.assert_array_equal(found.cleaned[noise], found.projection[noise])
    assert np.abs(found.cleaned - bare)[patch].mean() < 4
    assert found.noise_rate == pytest.approx(1 - bare.sum() / covered.sum(), abs=0.01)


def test_the_shadow_that_the_nose_casts_in_a_new_light_is_noise():
    found = cleaned(5, decode(crop_png(5, 55, 10)).pixels)
    far_cheek, lit_cheek = np.s_[72:132, 110:147], np.s_[84:132, 21:52]
    shadow = (found.input < found.projection / 2)[far_cheek] & (found.projection > 40)[far_cheek]
    assert shadow.sum() > 150
    assert found.noise_mask[far_cheek][shadow].mean() > 0.9
    assert not found.noise_mask[lit_cheek].any()


@pytest.mark.parametrize("light", [(10, 0, 1 / 16), (100, 10, 1)], ids=["dim", "from behind"])
def test_a_dark_face_is_cleaned_to_one_that_can_be_seen(light):
    *angles, strength = light
    found = cleaned(0, strength * decode(crop_png(0, *angles)).pixels)
    assert found.projection.max() == pytest.approx(128)
    assert found.cleaned.mean() > 30
