"""How unusual a cosine is for a stranger, given the quality of both sides.

Two poor pictures look alike to the network whoever they show, and a poor one looks unlike a good
one. People of one family, group or camera look alike too, which the rest of the gallery reveals.
"""

from collections.abc import Sequence

import numpy as np

from anylight.arrays import Floats
from anylight.recognition.calibration import Terms, calibration, linear
from anylight.recognition.cosines import Cosines
from anylight.recognition.features import Features
from anylight.recognition.flaws import OF_QUALITY, WORN, flaws
from anylight.recognition.gallery import Gallery

TAIL = 0.004
"""The share of strangers who pass the cosine that the calibration predicts."""
_Z_AT_TAIL = 2.3
"""A little under the normal curve's 2.65, for the people and cameras that it has not seen."""
_LOWEST_RARE = 0.32
_SPREAD = 0.11
_USUAL_COSINE = 0.1
_ANOTHER_PERSON = 0.45
"""A higher cosine may be the same person under a second name, so it counts as this."""
_COHORT_PRIOR = 4


def z_scores(probe: Features, gallery: Gallery, cosines: Cosines, keys: Sequence[str]) -> Floats:
    """Each is about a standard normal for a stranger, or less."""
    rare = linear(calibration().stranger_cosine, terms(probe, gallery, cosines, keys))
    return np.asarray(_Z_AT_TAIL + (cosines.of(keys) - np.maximum(rare, _LOWEST_RARE)) / _SPREAD)


def terms(probe: Features, gallery: Gallery, cosines: Cosines, keys: Sequence[str]) -> Terms:
    assert probe.embedding is not None
    people = [gallery[key] for key in keys]
    own = flaws(probe.quality, probe.embedding, probe.codes.coarse_texture[None])
    theirs = np.array([person.flaws for person in people]).T
    both, one = np.minimum(own[:, None], theirs), np.abs(own[:, None] - theirs)

    others = len(gallery) - 1
    capped = np.minimum(cosines.values, _ANOTHER_PERSON)
    probes_likeness = capped.sum() - np.minimum(cosines.of(keys), _ANOTHER_PERSON)
    return {
        "constant": np.ones(len(keys)),
        **{f"both {flaw}": both[n] for n, flaw in enumerate((*OF_QUALITY, *WORN))},
        **{f"one {flaw}": one[n] for n, flaw in enumerate(OF_QUALITY)},
        "varied enrolment": 1 - np.linalg.norm([person.embedding for person in people], axis=1),
        "like the others": (probes_likeness - others * _USUAL_COSINE) / (others + _COHORT_PRIOR),
        "others known": np.full(len(keys), others / (others + _COHORT_PRIOR)),
    }
