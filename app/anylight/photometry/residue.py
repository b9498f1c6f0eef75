"""Robust projection onto an eigenspace by iterative residue analysis (Sakaue and Shakunaga)."""

from dataclasses import dataclass
from math import isqrt

import cv2
import numpy as np

from anylight.arrays import Floats, Mask
from anylight.photometry.eigenspace import Eigenspace

THRESHOLD = 0.28
"""The paper's θ."""
MAX_ITERATIONS = 20

_DARK = 0.2
"""A residue is relative to at least this share of the mean, or sensor noise would be huge."""
_NEIGHBOURHOOD = 7
_BINS_AN_OCTAVE = 32
_OCTAVES = 6
"""The peak is sought up to this many doublings of brightness either way."""
_PEAK_WINDOW = np.bartlett(13)
_RIDGE = 1e-9


@dataclass(frozen=True, eq=False)
class Projection:
    """Where the inner loop ends. Both images (D,) sum to 1."""

    coefficients: Floats
    image: Floats
    cleaned: Floats
    noise: Mask
    noise_rate: float


def project_robustly(image: Floats, space: Eigenspace) -> tuple[Projection, int]:
    """The outer loop, on a normalised square image. Also returns how many rounds it took."""
    # A bright cover can drag the plain projection so far that the face passes for the noise.
    starts = (find_noise(image, start) for start in (space.back_project(image), space.mean))
    noise, tried = min(starts, key=np.count_nonzero), set()
    while True:
        projection = project_around(image, space, noise)
        tried.add(noise.tobytes())
        noise = find_noise(image, projection.image)
        # A mask seen before has settled, or a few pixels of it flicker for ever.
        if noise.tobytes() in tried or len(tried) == MAX_ITERATIONS:
            return projection, len(tried)


def project_around(image: Floats, space: Eigenspace, noise: Mask) -> Projection:
    """The limit of the inner loop, which replaces `noise` and projects again, in closed form.

    At the limit, e = gain · image − mean − coefficients · axes is orthogonal on the clean pixels
    to every axis, and sums to 0 there: k + 1 linear equations in the coefficients and the gain.
    """
    rows = np.vstack([space.axes, np.full_like(image, len(image) ** -0.5)])
    rows *= ~noise
    system = np.vecdot(rows[:, None], np.vstack([space.axes, -image])).astype(np.float64)
    # The unknowns are steps from the mean at a gain of 1, and stay 0 if nothing decides them.
    system[np.diag_indices(len(rows))] += [_RIDGE] * len(space.axes) + [-_RIDGE / len(image)]
    steps = np.linalg.solve(system, rows @ (image - space.mean))
    if steps[-1] <= -1:
        steps[:] = 0
    coefficients, gain = steps[:-1].astype(image.dtype), 1 + float(steps[-1])
    projected = space.mean + coefficients @ space.axes
    cleaned = np.where(noise, projected, gain * image)
    return Projection(coefficients, projected, cleaned, noise, 1 - 1 / gain)


def find_noise(image: Floats, projected: Floats) -> Mask:
    """Where the relative residue is far from its peak, in most of a pixel's neighbourhood."""
    scale = np.maximum(projected, _DARK / len(image))
    peak = _peak(image / scale, projected == scale)
    far = np.abs(image - peak * projected) >= THRESHOLD * peak * scale
    square = far.reshape(isqrt(len(image)), -1).view(np.uint8)
    # The mean of 0s and 1s, rounded, is their majority.
    return cv2.blur(square, (_NEIGHBOURHOOD, _NEIGHBOURHOOD)).ravel().view(bool)


def _peak(ratios: Floats, lit: Mask) -> float:
    """The commonest of the ratios 1 + r.

    Counted in octaves: on an even scale, all dark pixels crowd into a false peak at r = −1.
    """
    kept = ratios[lit & (ratios > 2.0**-_OCTAVES) & (ratios < 2.0**_OCTAVES)]
    bins = (_BINS_AN_OCTAVE * np.log2(kept) + (_BINS_AN_OCTAVE * _OCTAVES + 0.5)).astype(np.intp)
    counts = np.bincount(bins, minlength=2 * _BINS_AN_OCTAVE * _OCTAVES)
    commonest = int(np.convolve(counts, _PEAK_WINDOW, "same").argmax())
    return float(2 ** (commonest / _BINS_AN_OCTAVE - _OCTAVES)) if len(kept) else 1.0
