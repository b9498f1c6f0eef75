"""Ranking people by how much of an image each one's basis can explain (Sato's PA-RANSAC)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anylight.arrays import Array, Floats
from anylight.photometry.normalising import normalised
from anylight.photometry.ransac import align, draw_pixels, scattered

TOLERANCES = np.array([0.3, 0.05, 0.1, 0.2, 0.4, 0.8], np.float32)
"""As shares of the probe's mean. The first is the paper's t, and the others rank the people."""
_FEW_OUTLIERS = 0.0025
"""Added to every share of outliers, so that the last few pixels do not decide."""


@dataclass(frozen=True)
class _Effort:
    pixels: int | None
    draws: int
    max_refits: int


_FULL = _Effort(None, draws=256, max_refits=50)
_PREEMPTIVE_ROUNDS = [
    (_Effort(256, draws=32, max_refits=2), 400),
    (_Effort(1024, draws=96, max_refits=12), 20),
]
"""The same method on fewer pixels, and how many people go on from each."""


@dataclass(frozen=True, eq=False)
class Finalists:
    """A row for each person who reached the last round, in the order given."""

    places: list[int]
    scores: Floats
    supports: Floats
    """The shares of inliers at the paper's t."""
    lights: Floats
    """(n, 3): the mix of each one's basis, in the image's own grey scale."""


def contest(bases: Sequence[Array], image: Floats, top_k: int, seed: int) -> Finalists:
    """Fit `bases`, each (3, D) in `scattered` order, to a float32 image (rows, columns).

    At least `top_k` reach the last round. All get the same draws.
    """
    unit = normalised(image.ravel()[scattered(image.shape)]) * image.size
    places = list(range(len(bases)))
    for effort, most in _PREEMPTIVE_ROUNDS:
        if len(places) > (most := max(most, top_k)):
            fits = _scores(_fit([bases[n] for n in places], unit, effort, seed)[1])
            # All who tie go on, so that the order of enrolment plays no part.
            places = [places[n] for n in np.flatnonzero(fits >= np.partition(fits, -most)[-most])]
    lights, supports = _fit([bases[n] for n in places], unit, _FULL, seed)
    return Finalists(places, _scores(supports), supports[:, 0], lights * image.mean())


def outliers(image: Floats, synthesised: Floats) -> Array:
    """The pixels that the support does not count."""
    return np.asarray(np.abs(image - synthesised) >= TOLERANCES[0] * image.mean())


def _fit(bases: list[Array], image: Floats, effort: _Effort, seed: int) -> tuple[Floats, Floats]:
    """Each one's light, and its share of inliers at each tolerance."""
    seen = image[: effort.pixels]
    draws = draw_pixels(seen, effort.draws, np.random.default_rng(seed))
    parts = np.array([basis[:, : effort.pixels] for basis in bases])
    lights, counts = align(parts, seen, draws, TOLERANCES, effort.max_refits)
    return lights, counts / len(seen)


def _scores(supports: Floats) -> Floats:
    """1 less the geometric mean of the shares of outliers: it rises with every support."""
    shares = (1 - supports[:, 1:] + _FEW_OUTLIERS) / (1 + _FEW_OUTLIERS)
    return np.asarray(1 - np.exp(np.log(shares).mean(axis=1)))
