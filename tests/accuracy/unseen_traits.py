"""Traits that the calibration is not fitted on."""

import cv2
import numpy as np


def _goggles(canvas):
    canvas.fill((230, 120, 20), (-0.15, 0.08), (1.15, 0.08), (1.1, 0.44), (0.5, 0.33), (-0.1, 0.44))
    canvas.line((250, 250, 250), 0.02, (0, 0.3), (0.3, 0.13), (0.7, 0.3), (1, 0.13))


def _false_beard(canvas):
    chance = np.random.default_rng(1)
    for x, y, shade in chance.uniform((0, 0.62, 20), (1, 1.05, 110), (500, 3)).tolist():
        canvas.line(
            (shade, shade * 0.8, shade * 0.6), 0.006, (x, y), (x + 0.1 * (x - 0.5), y + 0.1)
        )


def _face_paint(canvas):
    bare = canvas.pixels.copy()
    for x in 0.05, 0.17, 0.83, 0.95:
        canvas.line((20, 60, 170), 0.035, (x, 0.42), (x, 0.72))
    canvas.line((20, 60, 170), 0.035, (0.5, 0), (0.5, 0.5))
    canvas.pixels = cv2.addWeighted(bare, 0.5, canvas.pixels, 0.5, 0)


def _blinds(canvas):
    canvas.multiply(lambda y, x: 0.75 + 0.25 * np.tanh(4 * np.sin(2 * np.pi * 4 * (y + 0.3 * x))))


def _column_noise(canvas):
    gains = 1 + 0.06 * np.random.default_rng(2).standard_normal(canvas.pixels.shape[1] // 3 + 1)
    canvas.multiply(lambda y, x: gains.repeat(3)[None, : x.size] + 0 * y)


def _pixelation(canvas):
    size = canvas.pixels.shape[1::-1]
    small = cv2.resize(canvas.pixels, (size[0] // 9, size[1] // 9), interpolation=cv2.INTER_AREA)
    canvas.pixels = cv2.resize(small, size, interpolation=cv2.INTER_NEAREST)


def _raindrops(canvas):
    for x, y in np.random.default_rng(3).uniform(-0.1, 1.1, (25, 2)).tolist():
        canvas.line((235, 235, 240), 0.035, (x, y), (x, y + 0.02))


def _headset(canvas):
    canvas.line((30, 30, 30), 0.025, (-0.15, 0.4), (0, 0.72), (0.35, 0.84))
    canvas.line((30, 30, 30), 0.09, (0.33, 0.84), (0.42, 0.84))


def _lace_veil(canvas):
    canvas.multiply(
        lambda y, x: 1 - 0.2 * (np.sin(40 * x + 3 * np.sin(9 * y)) * np.sin(33 * y) > 0.5)
    )


def _cracked_lens(canvas):
    for x, y in np.random.default_rng(4).uniform(-0.5, 1.5, (9, 2)).tolist():
        canvas.line((240, 240, 240), 0.008, (0.7, 0.55), ((x + 0.75) / 2, (y + 0.5) / 2), (x, y))


def _freckles(canvas):
    for x, y in np.random.default_rng(5).uniform((0, 0.36), (1, 0.7), (120, 2)).tolist():
        canvas.line((130, 85, 60), 0.01, (x, y), (x, y))


def _vignette(canvas):
    canvas.multiply(lambda y, x: np.clip(1.6 - 2.6 * np.hypot(y - y.mean(), x - x.mean()), 0.1, 1))


def _frosted_glass(canvas):
    rows, columns = np.indices(canvas.pixels.shape[:2], np.float32)
    ripples = np.random.default_rng(6).standard_normal((2, *rows.shape), np.float32)
    down, across = (cv2.GaussianBlur(ripple, (0, 0), 4) * 25 for ripple in ripples)
    canvas.pixels = cv2.remap(canvas.pixels, columns + across, rows + down, cv2.INTER_LINEAR)
    canvas.multiply(lambda *_: 1 + 0.03 * down)


def _reflection(canvas):
    leaves = cv2.GaussianBlur(
        np.random.default_rng(7).standard_normal(canvas.pixels.shape[:2]), (0, 0), 9
    )
    canvas.pixels = np.uint8(0.8 * canvas.pixels + 45 * (leaves[..., None] > 0))


UNSEEN_TRAITS = {
    draw.__name__.strip("_"): draw
    for draw in (
        _goggles,
        _false_beard,
        _face_paint,
        _blinds,
        _column_noise,
        _pixelation,
        _raindrops,
        _headset,
        _lace_veil,
        _cracked_lens,
        _freckles,
        _vignette,
        _frosted_glass,
        _reflection,
    )
}
