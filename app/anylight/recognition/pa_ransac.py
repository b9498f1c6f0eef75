"""Photometric alignment with RANSAC (Sato)."""

from dataclasses import dataclass

import numpy as np

from anylight.arrays import Array, Floats
from anylight.detection.face import SIDE, Face
from anylight.photometry.normalising import normalised
from anylight.photometry.ransac import align, draw_pixels, scattered, synthesise
from anylight.recognition.gallery import Gallery
from anylight.recognition.person import PersonModel
from anylight.recognition.ranking import Candidate, Explanation
from anylight.recognition.scores import Scores, register

_TOLERANCES = np.array([0.3, 0.05, 0.1, 0.2, 0.4, 0.8], np.float32)
"""As shares of the probe's mean. The first is the paper's t, and the others rank the people."""
_FEW_OUTLIERS = 0.0025
"""Added to every share of outliers, so that the last few pixels do not decide."""
_SEED = 0


@dataclass(frozen=True)
class _Effort:
    pixels: int
    draws: int
    max_refits: int


_FULL = _Effort(SIDE * SIDE, draws=256, max_refits=50)
_PREEMPTIVE_ROUNDS = [
    (_Effort(256, draws=32, max_refits=2), 400),
    (_Effort(1024, draws=96, max_refits=12), 20),
]
"""The same method on fewer pixels, and how many people go on from each."""


class PaRansac:
    def rank(self, scores: Scores, gallery: Gallery, top_k: int) -> list[Candidate]:
        image, keys = _prepared(register(scores).vector()), list(gallery)
        bases = [gallery[key].light.scattered_basis for key in keys]
        for effort, places in _PREEMPTIVE_ROUNDS:
            if len(keys) > (places := max(places, top_k)):
                fits = _scores(_fit(bases, image, effort)[1])
                # All who tie go on, so that the order of enrolment plays no part.
                going_on = np.flatnonzero(fits >= np.partition(fits, -places)[-places])
                keys, bases = [keys[n] for n in going_on], [bases[n] for n in going_on]
        supports = _fit(bases, image, _FULL)[1]
        candidates = map(Candidate, keys, _scores(supports).tolist(), supports[:, 0].tolist())
        return sorted(candidates, key=lambda c: (-c.score, gallery[c.key].fingerprint))[:top_k]

    def explain(self, face: Face, person: PersonModel) -> Explanation:
        basis, image = person.light.scattered_basis, face.vector()
        [light], _ = _fit([basis], _prepared(image), _FULL)
        mean = image.mean()
        fit = np.empty_like(image)
        fit[scattered(len(image))] = synthesise(basis, light) * mean
        outliers = np.abs(image - fit) >= _TOLERANCES[0] * mean
        return Explanation(fit.reshape(SIDE, SIDE), outliers.reshape(SIDE, SIDE))


def _prepared(image: Floats) -> Floats:
    """Scattered, and with a mean of 1."""
    pixels = len(image)
    return normalised(image[scattered(pixels)]) * pixels


def _fit(bases: list[Array], image: Floats, effort: _Effort) -> tuple[Floats, Floats]:
    """Each one's light, and its share of inliers at each tolerance. All get the same draws."""
    seen = image[: effort.pixels]
    draws = draw_pixels(seen, effort.draws, np.random.default_rng(_SEED))
    parts = np.array([basis[:, : effort.pixels] for basis in bases])
    lights, counts = align(parts, seen, draws, _TOLERANCES, effort.max_refits)
    return lights, counts / effort.pixels


def _scores(supports: Floats) -> Floats:
    """1 less the geometric mean of the shares of outliers: it rises with every support."""
    outliers = (1 - supports[:, 1:] + _FEW_OUTLIERS) / (1 + _FEW_OUTLIERS)
    return np.asarray(1 - np.exp(np.log(outliers).mean(axis=1)))
