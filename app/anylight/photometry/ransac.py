"""Photometric alignment with RANSAC: the light under which a basis best explains an image (Sato).

Pixels come in `scattered` order throughout, so that the first so many are a fair sample.
"""

from functools import lru_cache

import numpy as np
from numba import njit

from anylight.arrays import Array, Floats, Shape

_SAMPLE = 256
_KEPT_DRAWS = 6
"""Every draw is scored on the sample, and so many of the best on the whole image."""
_FLAT = 1e-6
"""Below this share of its largest possible volume, a system is singular but for rounding."""
_VECTORISED = {"reassoc", "contract"}

_Triple = tuple[float, float, float]


@lru_cache(maxsize=4)
def scattered(shape: Shape) -> Array:
    """An order of an image's pixels in which every beginning covers it evenly (Bayer's)."""
    rows, columns = np.indices(shape, np.int64, sparse=True)
    ranks = np.zeros(shape, np.int64)
    for bit in range((max(shape) - 1).bit_length()):
        down, across = rows >> bit & 1, columns >> bit & 1
        ranks = 4 * ranks + 2 * (down ^ across) + down
    return np.argsort(ranks, axis=None)


def draw_pixels(image: Floats, count: int, rng: np.random.Generator) -> Array:
    """(count, 3) pixels at or above the mean, since a shadow says nothing of the light."""
    lit = np.flatnonzero(image >= min(image.mean(), np.partition(image, -3)[-3]))
    return lit[rng.integers(len(lit), size=(count, 3))]


def synthesise(basis: Floats, light: Floats) -> Floats:
    """The image under one light. The clamp is attached shadow."""
    return np.maximum(light @ basis, 0)


@njit(cache=True, nogil=True, fastmath=_VECTORISED)
def align(
    bases: Array, image: Floats, draws: Array, tolerances: Floats, max_refits: int
) -> tuple[Floats, Array]:
    """Fit each of `bases` (n, 3, D) to a float32 `image` (D,), at the first of `tolerances` (t,).

    Returns each one's light (n, 3), and its count of inliers at each tolerance (n, t).
    """
    lights = np.zeros((len(bases), 3), np.float32)
    supports = np.empty((len(bases), len(tolerances)), np.int32)
    basis = np.empty((3, len(image)), np.float32)
    for person in range(len(bases)):
        for row in range(3):
            for pixel in range(len(image)):
                basis[row, pixel] = bases[person, row, pixel]
        light = _best_draw(basis, image, draws, tolerances[0])
        for _ in range(max_refits):
            # The light follows from the inliers alone, so it stays exactly when they do.
            light, previous = _refit(basis, image, light, tolerances[0]), light
            if light == previous:
                break
        lights[person, 0], lights[person, 1], lights[person, 2] = light
        for level in range(len(tolerances)):
            supports[person, level] = _support(basis, image, light, tolerances[level])
    return lights, supports


@njit(fastmath=_VECTORISED)
def _best_draw(basis: Floats, image: Floats, draws: Array, tolerance: float) -> _Triple:
    sample = image[:_SAMPLE]
    supports = np.empty(len(draws), np.int32)
    for n in range(len(draws)):
        supports[n] = _support(basis, sample, _through(basis, image, draws, n), tolerance)
    most, best = -1, (0.0, 0.0, 0.0)
    for _ in range(_KEPT_DRAWS if len(image) > _SAMPLE else 1):
        leader = int(supports.argmax())
        supports[leader] = -1
        light = _through(basis, image, draws, leader)
        support = _support(basis, image, light, tolerance)
        if support > most:
            most, best = support, light
    return best


@njit(inline="always")
def _through(basis: Floats, image: Floats, draws: Array, n: int) -> _Triple:
    """The light that is exact on the three pixels of draw `n`, or none where they leave it open."""
    i, j, k = draws[n, 0], draws[n, 1], draws[n, 2]
    u = basis[0, i], basis[0, j], basis[0, k]
    v = basis[1, i], basis[1, j], basis[1, k]
    w = basis[2, i], basis[2, j], basis[2, k]
    return _solve(u, v, w, (image[i], image[j], image[k]), 0.0, (0.0, 0.0, 0.0))


@njit(inline="always")
def _support(basis: Floats, image: Floats, light: _Triple, tolerance: float) -> int:
    # Everything stays 32 bits wide, or half as many pixels would fit in a vector.
    a, b, c = np.float32(light[0]), np.float32(light[1]), np.float32(light[2])
    count = np.int32(0)
    for p in range(len(image)):
        fit = max(a * basis[0, p] + b * basis[1, p] + c * basis[2, p], np.float32(0))
        count = np.int32(count + np.int32(abs(image[p] - fit) < tolerance))
    return int(count)


@njit(fastmath=_VECTORISED)
def _refit(basis: Floats, image: Floats, light: _Triple, tolerance: float) -> _Triple:
    """Least squares on the inliers that are clear of shadow."""
    a, b, c = np.float32(light[0]), np.float32(light[1]), np.float32(light[2])
    uu = uv = uw = vv = vw = ww = ux = vx = wx = np.float32(0)
    for p in range(len(image)):
        u, v, w, x = basis[0, p], basis[1, p], basis[2, p], image[p]
        fit = a * u + b * v + c * w
        used = np.float32((abs(x - fit) < tolerance) & (fit > tolerance))
        u, v, w = u * used, v * used, w * used
        uu, uv, uw, ux = uu + u * u, uv + u * v, uw + u * w, ux + u * x
        vv, vw, vx = vv + v * v, vw + v * w, vx + v * x
        ww, wx = ww + w * w, wx + w * x
    least = float(_FLAT * uu * vv * ww)
    return _solve(
        _wide(uu, uv, uw), _wide(uv, vv, vw), _wide(uw, vw, ww), _wide(ux, vx, wx), least, light
    )


@njit(inline="always")
def _wide(a: np.float32, b: np.float32, c: np.float32) -> _Triple:
    return np.float64(a), np.float64(b), np.float64(c)


@njit()
def _solve(
    u: _Triple, v: _Triple, w: _Triple, x: _Triple, least: float, otherwise: _Triple
) -> _Triple:
    """The mix of the columns u, v and w that gives x, by Cramer's rule."""
    volume = _volume(u, v, w)
    if abs(volume) <= least:
        return otherwise
    share = 1 / volume
    return share * _volume(x, v, w), share * _volume(u, x, w), share * _volume(u, v, x)


@njit()
def _volume(u: _Triple, v: _Triple, w: _Triple) -> float:
    return (
        u[0] * (v[1] * w[2] - v[2] * w[1])
        + u[1] * (v[2] * w[0] - v[0] * w[2])
        + u[2] * (v[0] * w[1] - v[1] * w[0])
    )
