"""How unusual a cosine is for a stranger, given the quality of both sides.

Two poor pictures look alike to the network whoever they show, and a poor one looks unlike a good
one. People of one family, group or camera look alike too, which the rest of the gallery reveals.
"""

from collections.abc import Sequence

import numpy as np

from anylight.arrays import Floats
from anylight.matching.reference import reference
from anylight.matching.texture import ANOMALIES, anomalies
from anylight.recognition.calibration import Terms, calibration, linear
from anylight.recognition.likeness import rendered
from anylight.recognition.quality import Quality
from anylight.recognition.scores import Scores

TAIL = 0.004
"""The share of strangers who pass the cosine that the calibration predicts."""
_Z_AT_TAIL = 2.4
"""A little under the normal curve's 2.65, for the people and cameras that it has not seen."""
_LOWEST_RARE = 0.32
_SPREAD = 0.11
_USUAL_COSINE = 0.1
_ANOTHER_PERSON = 0.45
"""A higher cosine may be the same person under a second name, so it counts as this."""
_COHORT_PRIOR = 4
_WORN = {"edged": (0.22, 0.37), "striped": (0.1, 0.35), "repeating": (0.08, 0.4)}
"""Anomalies that the network takes for a likeness, each with its usual and its plain level."""


def z_scores(scores: Scores, keys: Sequence[str]) -> Floats:
    """Each is about a standard normal for a stranger, or less."""
    rare = np.maximum(linear(calibration().stranger_cosine, terms(scores, keys)), _LOWEST_RARE)
    return np.asarray(_Z_AT_TAIL + (scores.cosines_of(keys) - rare) / _SPREAD)


def terms(scores: Scores, keys: Sequence[str]) -> Terms:
    probe, gallery = scores.features, scores.relit.gallery
    assert probe.embedding is not None
    assert scores.cosines is not None
    people = [gallery[key] for key in keys]
    means = np.array([person.embedding for person in people])
    coherence = np.linalg.norm(means, axis=1)
    directions = means / coherence[:, None]
    own = _flaws(probe.quality, probe.embedding)
    theirs = _flaws(Quality(*np.array([person.quality for person in people]).T), directions)

    worn = _worn(scores.relit.codes.texture[None])
    also_worn = np.array([_worn(person.textures) for person in people])

    others = len(gallery) - 1
    capped = np.minimum(scores.cosines, _ANOTHER_PERSON)
    probes_likeness = capped.sum() - np.minimum(scores.cosines_of(keys), _ANOTHER_PERSON)
    return {
        "constant": 1.0,
        **{f"both {flaw}": np.minimum(own[flaw], theirs[flaw]) for flaw in own},
        **{f"one {flaw}": np.abs(own[flaw] - theirs[flaw]) for flaw in own},
        **{f"both {kind}": np.minimum(worn[n], also_worn[:, n]) for n, kind in enumerate(_WORN)},
        "varied enrolment": 1 - coherence,
        "like the others": (probes_likeness - others * _USUAL_COSINE) / (others + _COHORT_PRIOR),
        "others known": others / (others + _COHORT_PRIOR),
    }


def _flaws(quality: Quality, embedding: Floats) -> Terms:
    """Each is 0 for a good picture, and about 1 for a bad one."""
    return {
        "obscure": np.clip((13 - quality.length) / 3, 0, 1.5),
        "blurred": np.clip((1 - quality.sharpness) / 0.6, 0, 1.3),
        "patterned": np.clip((quality.sharpness - 1.35) / 0.6, 0, 1),
        "grey": 1 - quality.colour,
        "small": np.clip(np.log2(90 / quality.width), 0, 2),
        "turned": np.clip((quality.yaw - 10) / 30, 0, 1),
        "dark": 1 - quality.exposed,
        "rendered": rendered(embedding),
    }


def _worn(textures: Floats) -> Floats:
    """From 0 to 1 for each of _WORN, in the worst of some pictures."""
    levels = anomalies(textures.astype(np.float32), reference().contrast).mean(axis=2).max(axis=0)
    return np.array(
        [np.interp(levels[ANOMALIES.index(kind)], _WORN[kind], (0, 1)) for kind in _WORN]
    )
