"""Which embeddings are plainly of one person, with no gallery to judge by."""

import numpy as np

from anylight.arrays import Floats, Mask
from anylight.recognition.calibration import calibration

_SAME_PERSON, _SAME_RENDERED_HEAD = 0.36, 0.85


def alike(first: Floats, second: Floats) -> Mask:
    """For every pair of unit embeddings, (n, m)."""
    both = np.minimum.outer(rendered(first), rendered(second))
    return np.asarray(
        first @ second.T >= np.interp(both, (0, 1), (_SAME_PERSON, _SAME_RENDERED_HEAD))
    )


def rendered(embeddings: Floats) -> Floats:
    """From 0 for a real face to 1 for a rendered head."""
    return np.asarray(np.clip((embeddings @ calibration().rendered_embedding - 0.35) / 0.25, 0, 1))
