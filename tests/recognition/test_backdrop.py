"""Whole framing, where much of every picture is the same backdrop."""

import cv2
import numpy as np
import pytest

from anylight.imaging.views import png
from anylight.rendering import Camera, Head, Light, render_portrait

ROWS, COLUMNS = np.indices((480, 640))
BACKDROPS = {
    "tiles": 128 + 60 * np.sign(np.sin(ROWS / 11) * np.sin(COLUMNS / 11)),
    "clouds": 128
    + 700 * cv2.GaussianBlur(np.random.default_rng(0).normal(size=ROWS.shape), (0, 0), 6),
}


def frame(backdrop, subject=None, mask=None, seed=0):
    scene = BACKDROPS[backdrop].copy()
    if subject is not None:
        top, left = 240 - len(subject) // 2, 320 - subject.shape[1] // 2
        np.copyto(
            scene[top : top + len(subject), left : left + subject.shape[1]], subject, where=mask
        )
    return png(scene + np.random.default_rng(seed).normal(0, 2, scene.shape))


def head(seed, scale):
    portrait = render_portrait(Head(seed), Light(0, 0), Camera())
    small = cv2.resize(portrait, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return small, small != small[0, 0]


def thing(seed):
    pattern = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(220, 260)), (0, 0), 5)
    return 140 + 40 * pattern / pattern.std(), np.ones(pattern.shape, bool)


@pytest.mark.parametrize("backdrop", BACKDROPS)
@pytest.mark.parametrize(
    "subject", [thing, lambda n: head(n, 1), lambda n: head(n, 0.4)], ids=["thing", "near", "far"]
)
def test_a_shared_backdrop_names_nobody(api, backdrop, subject):
    api.enrol("first", frame(backdrop, *subject(0)))
    assert api.recognise(frame(backdrop, *subject(0), seed=1))["person"] == "first"
    others = [frame(backdrop, seed=1), *(frame(backdrop, *subject(n), seed=n) for n in range(1, 5))]
    assert [api.recognise(other)["person"] for other in others] == [None] * 5
