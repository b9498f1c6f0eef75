"""The default method."""

import numpy as np

from anylight.imaging.face import SIDE
from anylight.recognizers.base import Candidate, Explanation
from anylight.recognizers.comparison import compare
from anylight.recognizers.person import PersonModel
from anylight.recognizers.probe import Probe
from anylight.recognizers.roster import Roster


class Relit:
    def rank(self, probe: Probe, roster: Roster, top_k: int) -> list[Candidate]:
        found = probe.comparison
        if len(found.rows) < min(top_k, len(roster)):
            found = compare(found.face, roster, top_k)
        return [Candidate(key, found.score(key)) for key in list(found.rows)[:top_k]]

    def explain(self, probe: Probe, person: PersonModel) -> Explanation:
        basis = person.light.basis.astype(np.float32)
        fit = np.maximum(np.linalg.lstsq(basis.T, probe.image)[0] @ basis, 0)
        noise = np.abs(fit - probe.image) > 0.3 * probe.image.mean()
        return Explanation(fit.reshape(SIDE, SIDE), noise.reshape(SIDE, SIDE))
