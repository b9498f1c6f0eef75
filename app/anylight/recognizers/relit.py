"""The default method."""

import numpy as np

from anylight.imaging.face import SIDE
from anylight.recognizers.base import Candidate, Explanation
from anylight.recognizers.person import PersonModel
from anylight.recognizers.probe import Probe
from anylight.recognizers.roster import Roster


class Relit:
    def rank(self, probe: Probe, roster: Roster, top_k: int) -> list[Candidate]:
        unit = probe.image / np.linalg.norm(probe.image)
        scores = {key: _length_in_span(unit, person) for key, person in roster.items()}
        return [Candidate(k, scores[k]) for k in sorted(scores, key=lambda k: -scores[k])[:top_k]]

    def explain(self, probe: Probe, person: PersonModel) -> Explanation:
        basis = person.light.basis.astype(np.float32)
        fit = np.maximum(np.linalg.lstsq(basis.T, probe.image)[0] @ basis, 0)
        noise = np.abs(fit - probe.image) > 0.3 * probe.image.mean()
        return Explanation(fit.reshape(SIDE, SIDE), noise.reshape(SIDE, SIDE))


def _length_in_span(unit: np.ndarray, person: PersonModel) -> float:
    basis = person.light.basis.astype(np.float32)
    return float(np.linalg.norm(np.linalg.lstsq(basis.T, unit)[0] @ basis))
