"""Photometric alignment with RANSAC (Sato)."""

import numpy as np

from anylight.detection.face import Face
from anylight.photometry.ransac import synthesise
from anylight.photometry.supports import contest, outliers
from anylight.recognition.gallery import Gallery
from anylight.recognition.ranking import Candidate, Explanation
from anylight.recognition.scores import Scores, register

_SEED = 0


class PaRansac:
    def rank(self, scores: Scores, gallery: Gallery, top_k: int) -> list[Candidate]:
        keys, people = list(gallery), list(gallery.values())
        bases = [person.light.scattered_basis for person in people]
        found = contest(bases, register(scores).sample(), top_k, _SEED)
        best = sorted(
            enumerate(found.places),
            key=lambda pair: (-found.scores[pair[0]], people[pair[1]].fingerprint),
        )
        return [
            Candidate(
                keys[place],
                float(found.scores[row]),
                float(found.supports[row]),
                tuple((found.lights[row] * people[place].light.strengths).tolist()),
            )
            for row, place in best[:top_k]
        ]

    def explain(self, face: Face, gallery: Gallery, key: str) -> Explanation:
        image, model = face.sample(), gallery[key].light
        [light] = contest([model.scattered_basis], image, 1, _SEED).lights
        fit = np.reshape(synthesise(model.basis, light * model.strengths), image.shape)
        return Explanation(fit, outliers(image, fit))
