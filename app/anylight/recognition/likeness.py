"""What embeddings say with no gallery to judge by: who is alike, and how well the network saw."""

import numpy as np

from anylight.arrays import Floats, Mask, ramp
from anylight.recognition.calibration import calibration
from anylight.recognition.features import Features

_SAME_PERSON, _SAME_RENDERED_HEAD = 0.36, 0.85
_BLIND, SIGHTED, _CLEAR = 4, 9, 10.5
"""Lengths of the embedding."""
_IN_COLOUR = 1.7
"""A shorter one will do in colour, which the network was trained on."""


def alike(first: Floats, second: Floats) -> Mask:
    """For every pair of unit embeddings, (n, m)."""
    both = np.minimum.outer(rendered(first), rendered(second))
    return np.asarray(
        first @ second.T >= np.interp(both, (0, 1), (_SAME_PERSON, _SAME_RENDERED_HEAD))
    )


def rendered(embeddings: Floats) -> Floats:
    """From 0 for a real face to 1 for a rendered head."""
    return ramp(embeddings @ calibration().rendered_embedding, 0.35, 0.6)


def sight(features: Features) -> float:
    """From 0.2 to 1, the weight of the network's word."""
    return 0.2 + 0.8 * float(ramp(_length(features), _BLIND, SIGHTED))


def say(features: Features) -> float:
    """Its share of that weight beside `relit`: less on rendered heads, which it finds all alike."""
    assert features.embedding is not None
    return 1 - 0.5 * float(rendered(features.embedding))


def clarity(features: Features) -> float:
    """From 0 to 1, whether the network's word against a name is to be trusted."""
    if features.embedding is None:
        return 0
    clear = ramp(_length(features), SIGHTED, _CLEAR)
    return float(clear * (1 - rendered(features.embedding)))


def _length(features: Features) -> float:
    return features.quality.length + _IN_COLOUR * features.quality.colour
