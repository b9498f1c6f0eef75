"""Face detection by the Haar cascades that come in OpenCV's wheel."""

import threading
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from anylight.arrays import Array, Floats
from anylight.detection.detections import TooManyFaces
from anylight.matching.transforms import ASPECT

_FOLDER = Path(cv2.__file__).parent / "data"
_WINDOW = 20
_LIFT = 0.45
_CLOSE_UP = 28
_AROUND = 0.35
_LEAST_VOTES = 3
_WRONG_SIZE = 0.1
_MOST_LEADS = 300
_MOST_HITS = 1500
"""Windows that the cascade accepts. A face gives a few."""
_STRIP = 512
_CROWD = 1.5
_MOST_EYES = 2

# Where the crop lies in the square that a cascade draws around a face, and around either eye.
_CROP_IN_FACE = np.array([[0.655, 0, 0.1725], [0, 0.655 / ASPECT, 0.214], [0, 0, 1]])
_EYES_TO_A_CROP = (2.2, 2.6, 3.0)
_CROP_IN_EYE = [
    np.array([[width, 0, 0.5 - x * width], [0, width / ASPECT, 0.5 - 0.27 * width], [0, 0, 1]])
    for width in _EYES_TO_A_CROP
    for x in (0.195, 0.805)
]


class Cascades(threading.local):
    """Each thread gets its own, since a cascade keeps the picture it is on."""

    def __init__(self) -> None:
        self._faces = _loaded("haarcascade_frontalface_alt2.xml")
        self._eyes = _loaded("haarcascade_eye.xml")

    def faces(self, pixels: Array, smallest: float, thorough: bool, limit: int) -> list[Floats]:
        """A sparse sweep gives leads, and a close look at each one confirms and places it.

        Each result is a rough crop, as `Face.cut` takes it. `smallest` is a whole face's width.
        """
        squares: list[Floats] = []
        levels = _pyramid(pixels, 1.15 * smallest / _WINDOW, 1.15 if thorough else 1.4)
        for lead in _leads(self._faces, levels):
            if not any(_same(lead, known) for known in squares):
                square = self._confirmed(pixels, lead)
                if square is not None and not any(_same(square, known) for known in squares):
                    squares.append(square)
            if len(squares) > _CROWD * limit:
                raise TooManyFaces(limit)
        return [_matrix(square) @ _CROP_IN_FACE for square in squares]

    def guesses(self, pixels: Array, smallest: float) -> list[Floats]:
        """An eye may be either one, and tells the face's size only roughly."""
        width = smallest * _CROP_IN_FACE[0, 0] / _EYES_TO_A_CROP[1]
        eyes = _leads(self._eyes, _pyramid(pixels, width / _WINDOW, 1.3))[:_MOST_EYES]
        return [_matrix(eye) @ crop for eye in eyes for crop in _CROP_IN_EYE]

    def _confirmed(self, pixels: Array, lead: Floats) -> Floats | None:
        """A close-up of the wrong size sees only some of a face's hits, so it is taken again."""
        square = self._close_look(pixels, lead)
        if square is None or abs(np.log(square[2] / lead[2])) < _WRONG_SIZE:
            return square
        closer = self._close_look(pixels, square)
        return square if closer is None else closer

    def _close_look(self, pixels: Array, lead: Floats) -> Floats | None:
        """The mean of the densest cluster of hits around a lead, whatever their sizes."""
        x, y, width = lead
        scale, side = width / _CLOSE_UP, round(width * (1 + 2 * _AROUND))
        centre = (x + (width - 1) / 2, y + (width - 1) / 2)
        close_up = _lifted(_reduced(cv2.getRectSubPix(pixels, (side, side), centre), scale))
        hits = np.reshape(self._faces.detectMultiScale(close_up, 1.1, 0), (-1, 4))
        middles, widths = hits[:, :2] + hits[:, 2:] / 2, hits[:, 2]
        near = np.abs(middles[:, None] - middles).max(axis=2) < 0.15 * widths
        cluster = max(near, key=np.count_nonzero, default=near)
        if cluster.sum() < _LEAST_VOTES:
            return None
        size = scale * np.exp(np.log(widths[cluster]).mean())
        corner = scale * middles[cluster].mean(axis=0) - size / 2 + centre - (side - 1) / 2
        return np.append(corner, size)


def _loaded(name: str) -> cv2.CascadeClassifier:
    # From memory, since on Windows OpenCV cannot open a path that is not ASCII.
    flags = cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY
    storage = cv2.FileStorage((_FOLDER / name).read_text("utf-8"), flags)
    cascade = cv2.CascadeClassifier()
    cascade.read(storage.getFirstTopLevelNode())
    return cascade


def _leads(cascade: cv2.CascadeClassifier, levels: Iterator[tuple[Array, float]]) -> list[Floats]:
    """Squares (x, y, width) that the cascade accepts, the best attested first."""
    hits = list(islice(_hits(cascade, levels), _MOST_HITS))
    groups: list[list[Floats]] = []
    for hit in hits:
        if group := next((group for group in groups if _same(hit, group[0])), None):
            group.append(hit)
        elif len(groups) < _MOST_LEADS:
            groups.append([hit])
    return [np.mean(group, axis=0) for group in sorted(groups, key=len, reverse=True)]


def _hits(
    cascade: cv2.CascadeClassifier, levels: Iterator[tuple[Array, float]]
) -> Iterator[Floats]:
    """The largest first, and a strip at a time, so that a caller who has enough can stop."""
    for level, scale in reversed(list(levels)):
        # A face may touch the edge, and one that fills the picture needs more room still.
        border = 6 if min(level.shape) < 2 * _WINDOW else 2
        padded = cv2.copyMakeBorder(level, border, border, border, border, cv2.BORDER_REPLICATE)
        for top in range(0, len(padded), _STRIP):
            strip = padded[top : top + _STRIP + _WINDOW]
            found = cascade.detectMultiScale(strip, 2, 0, maxSize=(_WINDOW, _WINDOW))
            for x, y, _, _ in reversed(found):
                yield np.array([x - border, top + y - border, _WINDOW]) * scale


def _pyramid(pixels: Array, scale: float, step: float) -> Iterator[tuple[Array, float]]:
    """Ever smaller copies, from one that is `scale` times smaller, each with its scale."""
    least = 0.6 * _WINDOW
    if min(pixels.shape) / scale < least:
        return
    base, shrink = _lifted(_reduced(pixels, scale)), 1.0
    while min(base.shape) / shrink >= least:
        yield _reduced(base, shrink), scale * shrink
        shrink *= step


def _matrix(square: Floats) -> Floats:
    x, y, width = square
    return np.array([[width, 0, x], [0, width, y], [0, 0, 1]])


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
    """Stretched and with its shadows lifted, since a cascade ignores what has low contrast."""
    lifted = cv2.pow(pixels.astype(np.float32), _LIFT)
    return np.asarray(cv2.normalize(lifted, lifted, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U))
