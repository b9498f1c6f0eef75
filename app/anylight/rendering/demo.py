"""The demo's people and probes, as PNG files."""

import zlib
from functools import cache

import cv2
import numpy as np

from anylight.arrays import Array
from anylight.imaging.views import png
from anylight.rendering.camera import CROP_LEFT, CROP_TOP, Camera, render_portrait
from anylight.rendering.head import Head
from anylight.rendering.lamps import Light

PEOPLE = {"ada": Head(5), "ben": Head(7), "cleo": Head(2), "dev": Head(1), "eli": Head(3)}
STRANGER = Head(8)

_ENROLMENT_LIGHTS = {
    "front": Light(0, 0),
    "left": Light(22, 0),
    "right": Light(-22, 0),
    "above": Light(0, 22),
    "below": Light(0, -15),
}


@cache
def enrolment() -> dict[str, dict[str, bytes]]:
    """Each person's files, by name."""
    return {
        name: {
            f"{name}-{side}.png": png(_photo(head, light))
            for side, light in _ENROLMENT_LIGHTS.items()
        }
        for name, head in PEOPLE.items()
    }


@cache
def probes() -> dict[str, bytes]:
    """Files to recognise, none under an enrolled light. Each is named for whom it shows."""
    return {
        "ada-side-light.png": png(_photo(PEOPLE["ada"], Light(55, 10))),
        "ben-deep-shadow.png": png(_photo(PEOPLE["ben"], Light(-75, 20))),
        "cleo-covered.png": png(_with_dressing(_photo(PEOPLE["cleo"], Light(-15, 10)))),
        "stranger.png": png(_photo(STRANGER, Light(15, 10))),
    }


def _photo(head: Head, light: Light) -> Array:
    """A portrait in which the head, like a real one, is never quite where it was."""
    seed = zlib.crc32(repr((head, light)).encode())
    right, down, turn, nearer = np.random.default_rng(seed).uniform(-1, 1, 4).tolist()
    camera = Camera((4 * right, 4 * down), 1.5 * turn, 1 + 0.02 * nearer, noise=1, seed=seed)
    return render_portrait(head, light, camera)


def _with_dressing(portrait: Array) -> Array:
    """Tape a dark pad, unlike any lit skin, over one cheek and half of the mouth."""
    pad = np.zeros_like(portrait)
    corners = cv2.boxPoints(((CROP_LEFT + 122, CROP_TOP + 134), (62, 84), 14))
    cv2.fillConvexPoly(pad, np.rint(corners).astype(np.int32), 255, cv2.LINE_AA)
    cover = np.clip(8 * cv2.GaussianBlur(pad / np.float32(255), (0, 0), 4) - 3.5, 0, 1)
    rows, columns = np.indices(portrait.shape)
    gauze = 36 + 4 * np.sin(1.7 * rows - 0.4 * columns) + 4 * np.sin(1.7 * columns + 0.4 * rows)
    shaded = portrait * (1 - 0.5 * cv2.GaussianBlur(cover, (0, 0), 2.5))
    return np.asarray(shaded + cover * (gauze - shaded))
