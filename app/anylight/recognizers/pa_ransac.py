"""Photometric alignment with RANSAC (Sato)."""

import numpy as np

from anylight.arrays import Floats
from anylight.imaging.face import SIDE
from anylight.recognizers.base import Candidate, Explanation
from anylight.recognizers.person import PersonModel
from anylight.recognizers.probe import Probe
from anylight.recognizers.roster import Roster


class PaRansac:
    def rank(self, probe: Probe, roster: Roster, top_k: int) -> list[Candidate]:
        support = {k: 1 - float(self.explain(probe, roster[k]).noise_mask.mean()) for k in roster}
        best = sorted(roster, key=lambda key: (-support[key], roster[key].fingerprint))[:top_k]
        return [Candidate(key, support[key], support[key]) for key in best]

    def explain(self, probe: Probe, person: PersonModel) -> Explanation:
        image, basis = probe.image, person.light.basis.astype(np.float32)
        tolerance = 0.3 * image.mean()
        draws = np.random.default_rng(0).choice(np.argsort(image)[len(image) // 2 :], (32, 3))
        lights = (np.linalg.pinv(basis.T[draws]) @ image[draws, None])[..., 0]
        fits: Floats = np.maximum(lights @ basis, 0)
        fit = fits[(np.abs(fits - image) < tolerance).sum(axis=1).argmax()]
        used = (np.abs(fit - image) < tolerance) & (fit > tolerance)
        fit = np.maximum(np.linalg.lstsq(basis.T[used], image[used])[0] @ basis, 0)
        noise = np.abs(fit - image) >= tolerance
        return Explanation(fit.reshape(SIDE, SIDE), noise.reshape(SIDE, SIDE))
