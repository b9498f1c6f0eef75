"""Face detection by the Haar cascade that comes in OpenCV's wheel."""

import threading
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from anylight.arrays import Array, Floats
from anylight.matching.poses import ASPECT

_FILE = Path(cv2.__file__).parent / "data" / "haarcascade_frontalface_alt2.xml"
_WINDOW = 20
_FRAME_IN_SQUARE = np.array([[0.655, 0, 0.1725], [0, 0.655 / ASPECT, 0.214], [0, 0, 1]])
_BORDER = 3
_LIFT = 0.45
_CLOSE_UP = 28
_AROUND = 0.35
_LEAST_VOTES = 3
_MOST_LEADS = 200

_per_thread = threading.local()


def detect(pixels: Array, smallest: float, thorough: bool) -> list[Floats]:
    """A sparse sweep gives leads, and a close look at each one confirms and places it."""
    squares: list[Floats] = []
    for lead in _leads(pixels, smallest, thorough):
        if not any(_same(lead, known) for known in squares):
            square = _confirmed(pixels, lead)
            if square is not None and not any(_same(square, known) for known in squares):
                squares.append(square)
    return [np.array([[w, 0, x], [0, w, y], [0, 0, 1]]) @ _FRAME_IN_SQUARE for x, y, w in squares]


def _leads(pixels: Array, smallest: float, thorough: bool) -> list[Floats]:
    """Squares (x, y, width) that the cascade took for faces, the best attested first."""
    hits = [
        np.array([x - _BORDER, y - _BORDER, _WINDOW]) * scale
        for level, scale in _pyramid(pixels, smallest, 1.15 if thorough else 1.4)
        for x, y, _, _ in _cascade().detectMultiScale(level, 2, 0, maxSize=(_WINDOW, _WINDOW))
    ]
    groups: list[list[Floats]] = []
    for hit in reversed(hits):
        if group := next((group for group in groups if _same(hit, group[0])), None):
            group.append(hit)
        elif len(groups) < _MOST_LEADS:
            groups.append([hit])
    return [np.mean(group, axis=0) for group in sorted(groups, key=len, reverse=True)]


def _pyramid(pixels: Array, smallest: float, step: float) -> Iterator[tuple[Array, float]]:
    """Ever smaller copies, with a border so that a face may touch the edge."""
    scale = 1.12 * smallest / _WINDOW
    if min(pixels.shape) / scale < _WINDOW - 2 * _BORDER:
        return
    base = _lifted(_reduced(pixels, scale))
    level, shrink = base, 1.0
    while min(base.shape) / shrink >= _WINDOW - 2 * _BORDER:
        level = _reduced(base, shrink)
        yield cv2.copyMakeBorder(level, *[_BORDER] * 4, cv2.BORDER_REPLICATE), scale * shrink
        shrink *= step


def _confirmed(pixels: Array, lead: Floats) -> Floats | None:
    x, y, width = lead
    scale, side = width / _CLOSE_UP, round(width * (1 + 2 * _AROUND))
    centre = (x + (width - 1) / 2, y + (width - 1) / 2)
    close_up = _lifted(_reduced(cv2.getRectSubPix(pixels, (side, side), centre), scale))
    found, votes = _cascade().detectMultiScale2(close_up, 1.1, _LEAST_VOTES - 1)
    if not len(found):
        return None
    square = np.array(found[int(np.argmax(votes))][:3]) * scale
    return np.asarray(square + (centre[0] - (side - 1) / 2, centre[1] - (side - 1) / 2, 0))


def _same(first: Floats, second: Floats) -> bool:
    (x, y, width), (other_x, other_y, other) = first.tolist(), second.tolist()
    apart = max(abs(x - other_x + (width - other) / 2), abs(y - other_y + (width - other) / 2))
    return bool(apart < 0.3 * min(width, other) and 0.55 < width / other < 1.8)


def _reduced(pixels: Array, scale: float) -> Array:
    # Halving is quick, and leaves so little to do that a bilinear step averages enough.
    while scale >= 2:
        pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        scale /= 2
    return cv2.resize(pixels, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_LINEAR)


def _lifted(pixels: Array) -> Array:
    """Stretched and with its shadows lifted, since the cascade ignores what has low contrast."""
    lifted = cv2.pow(pixels.astype(np.float32), _LIFT)
    return np.asarray(cv2.normalize(lifted, lifted, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U))


def _cascade() -> "cv2.CascadeClassifier":
    """One for each thread, since a cascade keeps the picture that it is working on."""
    if not hasattr(_per_thread, "cascade"):
        _per_thread.cascade = cv2.CascadeClassifier(str(_FILE))
    return _per_thread.cascade  # type: ignore[no-any-return]
