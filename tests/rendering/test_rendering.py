import itertools

import cv2
import numpy as np
import pytest

from anylight.imaging.decoding import decode
from anylight.rendering import Camera, Head, Light, demo, render_crop, render_portrait
from anylight.rendering.camera import CROP_LEFT, CROP_TOP
from anylight.rendering.head import Surface, surface
from anylight.rendering.lamps import shade

FRONT = Light()


def faces_in(picture):
    cascade = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_alt2.xml")
    return cascade.detectMultiScale(picture, 1.15, 3, minSize=(100, 100))


def test_a_seed_always_gives_the_same_picture():
    first = render_crop(Head(3), Light(40, 10))
    surface.cache_clear()
    assert np.array_equal(first, render_crop(Head(3), Light(40, 10)))
    assert (first.shape, first.dtype) == ((192, 168), np.uint8)


@pytest.mark.parametrize("seed", range(4))
def test_a_crop_is_the_middle_of_the_portrait(seed):
    middle = render_portrait(Head(seed), FRONT)[CROP_TOP:, CROP_LEFT:][:192, :168]
    assert np.abs(middle - render_crop(Head(seed), FRONT).astype(int)).mean() < 1


def test_the_average_head_has_its_features_where_the_frame_expects_them():
    mean = np.mean([render_crop(Head(seed), FRONT) for seed in range(60)], axis=0)
    darkness = cv2.GaussianBlur(mean, (0, 0), 12) - cv2.GaussianBlur(mean, (0, 0), 4)
    for x, y in (0.21, 0.235), (0.79, 0.235), (0.39, 0.59), (0.61, 0.59):
        left, top = round(168 * x) - 14, round(192 * y) - 14
        darkest = cv2.minMaxLoc(darkness[top : top + 29, left : left + 29])[3]
        assert darkest == pytest.approx((14, 14), abs=6)
    assert (130 + mean[130:175, 70:98].mean(axis=1).argmin()) / 192 == pytest.approx(0.8, abs=0.02)


def test_heads_differ_more_than_one_head_does_between_lights():
    def detail(seed, light):
        logged = np.log(render_crop(Head(seed), light) + 8.0)
        fine = cv2.GaussianBlur(logged, (0, 0), 1.5) - cv2.GaussianBlur(logged, (0, 0), 3)
        return fine.ravel() / np.linalg.norm(fine)

    front, side = (np.array([detail(s, lamp) for s in range(40)]) for lamp in (FRONT, Light(20, 5)))
    assert (side @ front.T).argmax(axis=1).tolist() == list(range(40))
    assert max(a @ b for a, b in itertools.combinations(front, 2)) < 0.75


def test_positive_angles_light_the_left_and_the_top():
    left, above = render_crop(Head(0), Light(60, 0)), render_crop(Head(0), Light(0, 60))
    assert left[:, :84].mean() > 2 * left[:, 84:].mean()
    assert above[:96].mean() > above[96:].mean()


@pytest.mark.parametrize(
    ("light", "rows", "columns"), [(Light(45, 0, 0), 0, 1), (Light(0, 45, 0), 1, 0)]
)
def test_a_block_casts_a_shadow_as_long_as_it_is_high_at_45_degrees(light, rows, columns):
    ones = np.ones((100, 100), np.float32)
    height = 0 * ones
    height[30:50, 30:50] = 20
    flat = np.stack([0 * ones, 0 * ones, ones])
    image = shade(Surface(height, flat, ones, 0 * ones, ones, ones), light)
    along = [image[40 + rows * step, 40 + columns * step] for step in (-20, 0, 20, 35)]
    assert along == pytest.approx([0.707, 0.707, 0, 0.707], abs=0.01)


def test_highlights_add_to_what_a_matte_surface_reflects():
    relief = surface(Head(0), 0, 0, 480)
    assert (shade(relief, Light(ambient=0)) - relief.albedo * relief.normals[2]).max() > 0.5


def test_the_camera_moves_the_picture_and_adds_seeded_noise():
    steady = render_crop(Head(1), FRONT)
    assert np.array_equal(
        render_crop(Head(1), FRONT, Camera(shift=(5, 3)))[3:, 5:], steady[:-3, :-5]
    )
    noisy = [render_crop(Head(1), FRONT, Camera(noise=3, seed=seed)) for seed in (1, 1, 2)]
    assert np.array_equal(noisy[0], noisy[1])
    assert not np.array_equal(noisy[0], noisy[2])
    assert (noisy[0] - steady.astype(float)).std() == pytest.approx(3, abs=0.1)


@pytest.mark.parametrize("seed", range(8))
def test_a_stock_detector_finds_a_portrait(seed):
    assert len(faces_in(render_portrait(Head(seed), Light(10 * seed - 35, 10)))) == 1


def test_every_demo_file_shows_one_face():
    files = demo.probes() | {k: v for own in demo.enrolment().values() for k, v in own.items()}
    assert {name: len(faces_in(decode(data).pixels)) for name, data in files.items()} == (
        dict.fromkeys(files, 1)
    )
