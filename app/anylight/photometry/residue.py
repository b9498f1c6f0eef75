"""Robust projection onto an eigenspace by iterative residue analysis (Sakaue and Shakunaga)."""

from dataclasses import dataclass

import cv2
import numpy as np

from anylight.arrays import Floats, Mask, Shape
from anylight.photometry.eigenspace import Eigenspace

THRESHOLD = 0.25
"""The paper's θ."""
MAX_ITERATIONS = 20

_SETTLED = 0.01
"""The mask has settled when less than this share of the pixels changes sides."""
_DARK = 0.45
"""Residues are relative to at least this share of the usual grey, or sensor noise would be huge."""
_REGION = (7, 7)
_SPOT = (3, 3)
_GLARING = 4
"""A residue of so many θ is noise even in a spot, such as a highlight."""
_RIM = np.ones((5, 5), np.uint8)
_BINS_AN_OCTAVE = 32
_OCTAVES = 6
"""The peak is sought up to this many doublings of brightness either way."""
_PEAK_WINDOW = np.bartlett(13)
_RIDGE = 1e-9


@dataclass(frozen=True, eq=False)
class Projection:
    """Where the inner loop ends. `image`, the projection, and `cleaned` each sum to 1."""

    coefficients: Floats
    image: Floats
    cleaned: Floats
    noise: Mask
    noise_rate: float


def project_robustly(
    image: Floats, space: Eigenspace, shape: Shape, threshold: float = THRESHOLD
) -> tuple[Projection, int]:
    """The outer loop, on a normalised image (D,). Also returns how many rounds it took."""
    # A bright cover can drag the plain projection so far that the face passes for the noise.
    starts = (
        find_noise(image, start, space, shape, threshold)
        for start in (space.back_project(image), space.mean)
    )
    projection = project_around(image, space, min(starts, key=np.count_nonzero))
    for done in range(1, MAX_ITERATIONS + 1):
        noise = find_noise(image, projection.image, space, shape, threshold)
        changed = np.count_nonzero(noise != projection.noise)
        projection = project_around(image, space, noise)
        if changed < _SETTLED * len(image):
            return projection, done
    return projection, MAX_ITERATIONS


def project_around(image: Floats, space: Eigenspace, noise: Mask) -> Projection:
    """The limit of the inner loop, which replaces `noise` and projects again, in closed form.

    At the limit, e = gain · image − mean − coefficients · axes is orthogonal on the clean pixels
    to every axis, and sums to 0 there: k + 1 linear equations in the coefficients and the gain.
    """
    clean = (~noise).astype(image.dtype)
    rows = np.concatenate([space.axes * clean, clean[None] * len(image) ** -0.5])
    system = np.empty((len(rows), len(rows)))
    system[:, :-1], system[:, -1] = rows @ space.axes.T, -(rows @ image)
    # The unknowns are steps from the mean at a gain of 1, and stay 0 if nothing decides them.
    system.flat[:: len(rows) + 1] += [_RIDGE] * len(space.axes) + [-_RIDGE / len(image)]
    steps = np.linalg.solve(system, rows @ (image - space.mean))
    if steps[-1] <= -1:  # Only a negative image would fit, so the mean is the best guess.
        steps[:] = 0
    coefficients, gain = steps[:-1].astype(image.dtype), 1 + float(steps[-1])
    projected = space.mean + coefficients @ space.axes
    cleaned = np.where(noise, projected, gain * image)
    return Projection(coefficients, projected, cleaned, noise, 1 - 1 / gain)


def find_noise(
    image: Floats, projected: Floats, space: Eigenspace, shape: Shape, threshold: float = THRESHOLD
) -> Mask:
    """Where the relative residue is far from its peak, and not in lone pixels."""
    # Each pixel counts by its brightness, so that a dark backdrop does not outvote the subject.
    usual_grey = space.mean @ space.mean
    scale = np.maximum(projected, _DARK * usual_grey)
    peak = _peak(image / scale, projected == scale)
    distance = (np.abs(image / peak - projected) / scale).reshape(shape)
    far, glaring = ((distance >= n * threshold).view(np.uint8) for n in (1, _GLARING))
    # The mean of 0s and 1s, rounded, is their majority.
    core = cv2.bitwise_or(cv2.blur(far, _REGION), cv2.blur(glaring, _SPOT))
    # A majority rounds corners off, so the far pixels beside it are taken back.
    rim = cv2.bitwise_and(far, cv2.dilate(core, _RIM))
    return cv2.bitwise_or(core, rim).ravel().view(np.bool_)


def _peak(ratios: Floats, lit: Mask) -> float:
    """The commonest of the ratios 1 + r.

    Counted in octaves: on an even scale, all dark pixels crowd into a false peak at r = −1.
    """
    kept = ratios[lit & (ratios > 2.0**-_OCTAVES) & (ratios < 2.0**_OCTAVES)]
    bins = (_BINS_AN_OCTAVE * np.log2(kept) + (_BINS_AN_OCTAVE * _OCTAVES + 0.5)).astype(np.intp)
    counts = np.bincount(bins, minlength=2 * _BINS_AN_OCTAVE * _OCTAVES)
    commonest = int(np.convolve(counts, _PEAK_WINDOW, "same").argmax())
    return float(2 ** (commonest / _BINS_AN_OCTAVE - _OCTAVES)) if len(kept) else 1.0
