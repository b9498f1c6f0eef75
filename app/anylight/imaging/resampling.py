"""Resizing, warping and brightening. Matrices put (0, 0) at the first pixel's outer corner."""

from math import hypot, log, log2, sqrt

import cv2
import numpy as np

from anylight.arrays import Array, Floats

_MID_GREY = 0.42
_STRONGEST_LIFT = 0.35
_CLIPPED = 0.005
_HEADROOM = 1.08
_SAMPLES = 4000
_BYTES = np.arange(256.0)


def warped(
    source: Array, to_source: Floats, width: int, height: int, border: int = cv2.BORDER_REPLICATE
) -> Array:
    """Bilinear, so it does not average."""
    # OpenCV counts from the first pixel's centre.
    matrix = np.array([(a, b, shift + (a + b - 1) / 2) for a, b, shift in to_source[:2].tolist()])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(source, matrix, (width, height), flags=flags, borderMode=border)


def cut_out(source: Array, to_source: Floats, side: int) -> Array:
    """A square warped from a source that may be many times finer.

    What lies outside is black, which the networks take far better than a smeared edge.
    """
    scale = hypot(to_source[0, 0], to_source[1, 0])
    if scale < 1.5:
        return warped(source, to_source, side, side, cv2.BORDER_CONSTANT)
    corners = to_source[:2] @ [[0, 0, side, side], [0, side, 0, side], [1, 1, 1, 1]]
    halved = 2 ** int(log2(scale))
    left, right = _stretch(corners[0].tolist(), source.shape[1], halved)
    top, bottom = _stretch(corners[1].tolist(), source.shape[0], halved)
    part = reduced(source[top:bottom, left:right], scale)
    across, down = part.shape[1] / (right - left), part.shape[0] / (bottom - top)
    to_part = np.array([[across, 0, -across * left], [0, down, -down * top]])
    return warped(part, to_part @ to_source, side, side, cv2.BORDER_CONSTANT)


def _stretch(places: list[float], length: int, multiple: int) -> tuple[int, int]:
    """The pixels of a side that hold `places`, as many as can be halved exactly."""
    first = min(max(int(min(places)), 0), length - 1)
    count = min(max(int(max(places)) + multiple, first + 1), length) - first
    return first, first + (count - count % multiple or count)


def reduced(pixels: Array, scale: float) -> Array:
    """`scale` times smaller, to the nearest pixel."""
    size = [max(round(side / scale), 1) for side in pixels.shape[1::-1]]
    # Halving is quick, and leaves so little to do that a bilinear step averages enough.
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1]:
        columns, rows = pixels.shape[1] // 2, pixels.shape[0] // 2
        # An odd row or column would make it five times as slow.
        even = pixels[: 2 * rows, : 2 * columns]
        pixels = cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA)
    return cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR)


def exposed_for(pixels: Array, metered: Array | None = None) -> Array:
    """As uint8 RGB, stretched and with shadows lifted so that the part `metered` shows well.

    With none, nothing is clipped: a small face may be all that differs from a plain wall.
    """
    values = _sorted_sample(pixels)
    if metered is None:
        black, white = float(pixels.min()), float(pixels.max())
    else:
        black, values = _quantile(values, _CLIPPED), _sorted_sample(metered)
        white = _quantile(values, 1 - _CLIPPED)
    span = max(white - black, 1) * _HEADROOM
    median = min(max((_quantile(values, 0.5) - black) / span, 0.01), 0.99)
    gamma = min(max(log(_MID_GREY) / log(median), _STRONGEST_LIFT), 1)

    def curve(values: Array) -> Array:
        shares = np.minimum(np.maximum((values - black) / span, 0), 1)
        return np.asarray(255 * shares**gamma + 0.5, np.uint8)

    shown = cv2.LUT(pixels, curve(_BYTES)) if pixels.dtype == np.uint8 else curve(pixels)
    return shown if shown.ndim == 3 else cv2.cvtColor(shown, cv2.COLOR_GRAY2RGB)


def _sorted_sample(pixels: Array) -> Array:
    """A few thousand of the values."""
    step = max(round(sqrt(pixels.size / _SAMPLES)), 1)
    return np.sort(pixels[::step, ::step], axis=None, kind="stable")


def _quantile(ordered: Array, share: float) -> float:
    return float(ordered[int(share * len(ordered))])
