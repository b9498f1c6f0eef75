from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anylight.detection.face import Framing
from anylight.detection.finding import dominant_face, find_faces
from anylight.imaging.picture import Picture
from anylight.recognition.gallery import Gallery
from anylight.recognition.person import learn_person
from anylight.recognition.pipeline import Query, recognise
from anylight.rendering import Camera, Head, Light, render_portrait
from anylight.rendering.camera import CROP_HEIGHT, CROP_LEFT, CROP_TOP, CROP_WIDTH
from tests.faces import crop, features_of

CENTRE = np.array([CROP_LEFT + CROP_WIDTH / 2, CROP_TOP + CROP_HEIGHT / 2])


@cache
def portrait(seed, azimuth=0, elevation=0, turn=0):
    return render_portrait(Head(seed), Light(azimuth, elevation), Camera(noise=1, turn=turn))


def faces_in(pixels):
    return [one.face for one in find_faces(Picture.of(pixels), Framing.FACE, None, enrolling=True)]


@cache
def enrolled_from(shoot):
    people = {
        str(seed): learn_person(list(map(features_of, faces_in(shoot(seed)))), Framing.FACE)
        for seed in range(4)
    }
    return Gallery(Framing.FACE).updated(people)


def names_in(pixels, gallery):
    return [one.key for one in recognise(Picture.of(pixels), None, gallery, Query())]


def scene(size, *sitters):
    """Each sitter is a seed, a scale and the portrait's left and top."""
    pixels = np.full(size[::-1], 90, np.uint8)
    for seed, scale, left, top in sitters:
        one = cv2.resize(portrait(seed), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        pixels[top : top + one.shape[0], left : left + one.shape[1]] = one
    return pixels


def centre_of(box):
    return np.array([box.x + box.width / 2, box.y + box.height / 2])


@settings(max_examples=20)
@given(st.integers(0, 3), st.floats(0.25, 0.9), st.integers(0, 290), st.integers(0, 45))
def test_a_face_is_found_and_named_anywhere_in_a_frame(seed, scale, left, top):
    pixels = scene((640, 480), (seed, scale, left, top))
    (face,) = faces_in(pixels)
    assert np.abs(centre_of(face.box) - (left, top) - scale * CENTRE).max() < 0.12 * face.box.width
    assert face.box.width == pytest.approx(scale * CROP_WIDTH, rel=0.2)
    assert names_in(pixels, enrolled_from(portrait)) == [str(seed)]


def test_boxes_are_in_the_pixels_of_the_original():
    (found,) = find_faces(
        Picture(portrait(0), 4 * 384, 4 * 480), Framing.FACE, None, enrolling=True
    )
    face = found.face
    assert np.abs(centre_of(face.box) - 4 * CENTRE).max() < 0.1 * face.box.width


def test_several_faces_come_largest_first():
    pixels = scene((1200, 500), (2, 0.6, 0, 0), (0, 1, 240, 0), (3, 0.4, 650, 9), (1, 0.8, 850, 0))
    assert names_in(pixels, enrolled_from(portrait)) == ["0", "1", "2", "3"]


def test_a_small_face_is_found_beside_a_large_one_in_a_full_hd_frame():
    pixels = scene((1920, 1080), (0, 2, 100, 50), (1, 0.25, 1500, 600))
    assert names_in(pixels, enrolled_from(portrait)) == ["0", "1"]


def test_a_modest_face_does_not_hide_a_small_one_in_a_large_photo():
    pixels = scene((2400, 1800), (0, 0.52, 100, 50), (1, 0.25, 1500, 600))
    assert names_in(pixels, enrolled_from(portrait)) == ["0", "1"]


@pytest.mark.parametrize(("scale", "dominates"), [(0.5, True), (0.9, False)])
def test_a_face_dominates_only_if_it_is_much_the_largest(scale, dominates):
    picture = Picture.of(scene((800, 480), (0, 1, 0, 0), (1, scale, 400, 0)))
    faces = find_faces(picture, Framing.FACE, None)
    assert len(faces) == 2
    assert dominant_face(faces) is (faces[0] if dominates else None)


@pytest.mark.parametrize(("enrolled", "probe"), [(crop, portrait), (portrait, crop)])
def test_crops_and_portraits_recognise_each_other(enrolled, probe):
    names = [names_in(probe(seed, 35, 10), enrolled_from(enrolled)) for seed in range(4)]
    assert names == [["0"], ["1"], ["2"], ["3"]]


@pytest.mark.parametrize("turn", [-12, 12])
def test_a_tilted_head_is_set_straight(turn):
    assert names_in(portrait(1, turn=turn), enrolled_from(portrait)) == ["1"]


def test_an_enrolled_person_vouches_for_a_crop_that_is_mostly_covered():
    pixels = crop(2).copy()
    pixels[:, 40:] = np.random.default_rng(0).integers(0, 256, (192, 128))
    assert faces_in(pixels) == []
    assert names_in(pixels, enrolled_from(crop)) == ["2"]


@settings(max_examples=25)
@given(st.sampled_from([1, 2, 19, 47, 168, 640, 3000]), st.integers(1, 480))
def test_noise_of_any_shape_holds_no_face(width, height):
    noise = np.random.default_rng(height).integers(0, 256, (height, width), np.uint8)
    assert names_in(noise, enrolled_from(crop)) == []


@pytest.mark.parametrize("degrees", range(0, 360, 45))
def test_a_gradient_is_no_face(degrees):
    rows, columns = np.indices((170, 170)) - 85
    ramp = rows * np.cos(np.radians(degrees)) + columns * np.sin(np.radians(degrees))
    assert faces_in((121 + ramp).astype(np.uint8)) == []


@pytest.mark.parametrize("framing", Framing)
@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_constant_picture_has_no_subject(framing, level):
    assert find_faces(Picture.of(np.full((192, 168), level, np.uint8)), framing, None) == []
