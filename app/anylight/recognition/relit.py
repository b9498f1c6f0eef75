"""Ranking by relit templates alone."""

import cv2
import numpy as np

from anylight.arrays import Floats, Mask
from anylight.detection.face import SIDE, Face
from anylight.matching.agreement import agreement_map
from anylight.matching.codes import logarithm
from anylight.recognition.coding import codes_of
from anylight.recognition.gallery import Gallery
from anylight.recognition.ranking import Candidate, Explanation
from anylight.recognition.scores import Scores

_TRUSTED = 0.16
"""Unrelated pictures reach about 0.1, since each place takes the best of many tries."""
_FIRM = 0.27
_STRANGE = 0.5
_BACKDROP = 0.12
_SHADING_SPREAD = 2.5


class Relit:
    def rank(self, scores: Scores, gallery: Gallery, top_k: int) -> list[Candidate]:
        found = scores.relit()
        if len(found.rows) < min(top_k, len(gallery)):
            found = found.thoroughly(top_k)
        return [Candidate(key, found.score(key)) for key in list(found.rows)[:top_k]]

    def explain(self, face: Face, gallery: Gallery, key: str) -> Explanation:
        """Noise is where the probe's codes agree with none of the person's templates."""
        person = gallery[key]
        codes, basis = codes_of(face), person.light.basis
        fit = max((agreement_map(codes, templates) for templates in person.clusters), key=np.mean)
        fit = np.asarray(cv2.resize(fit, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC))
        image = face.sample()
        noise = fit < _TRUSTED if person.facelike else _noise_on_a_thing(basis, image, fit)
        return Explanation(_relit(basis, image, ~noise), noise)


def _noise_on_a_thing(basis: Floats, image: Floats, fit: Floats) -> Mask:
    """A thing fills little of its crop, so agreement alone is too coarse a guide.

    A small patch borrows agreement from around it, but its grey betrays it. And a dark backdrop
    has no codes that could agree, so it is no finding.
    """
    expected = _relit(basis, image, fit >= _FIRM)
    strange = np.abs(image - expected) > _STRANGE * np.maximum(expected, expected.max() / 4)
    shade = np.abs(basis[0]).reshape(SIDE, SIDE)
    lit = shade > _BACKDROP * shade.max()
    return np.where(strange, fit < _FIRM, lit & (fit < _TRUSTED))


def _relit(basis: Floats, image: Floats, trusted: Mask) -> Floats:
    """The person's own texture, under the shading of the image's trusted pixels."""
    weights = np.where(trusted, 1, 1e-3).astype(np.float32)
    flat = weights.ravel()
    light = np.linalg.lstsq((basis * flat).T, image.ravel() * flat)[0]
    # Real shadows keep some of the frontal image, because light bounces.
    lit = np.maximum(light @ basis, 0.15 * image.mean() * np.abs(basis[0])).reshape(SIDE, SIDE)
    shading = logarithm(image) - logarithm(lit)
    total, share = (
        cv2.GaussianBlur(a, (0, 0), _SHADING_SPREAD) for a in (shading * trusted, weights)
    )
    return np.asarray(lit * np.exp(total / (share + 0.05)))
