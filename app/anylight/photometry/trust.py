"""How much each of a person's images should count. Both papers learn from well-lit ones."""

import numpy as np

from anylight.arrays import Floats
from anylight.photometry.normalising import normalised

_BRIGHT_ENOUGH = 0.5
_EVEN_ENOUGH = 0.9
"""Shares of the best image's, below which trust falls steeply."""
_LEAST = 1e-6
"""Never 0: a harsh image still teaches what no better one shows."""


def trust_in(images: Floats) -> Floats:
    """A weight up to 1 for each of `images` (n, D): low for the dark and the deeply shadowed.

    Without it, a few images lit from behind outweigh any number of good ones, since normalising
    makes their few lit pixels huge.
    """
    brightness = images.mean(axis=1, dtype=np.float64) + _LEAST
    exposure = np.minimum(brightness / (_BRIGHT_ENOUGH * brightness.max()), 1) ** 4
    # The number of pixels that the light is spread over, in effect.
    evenness = 1 / np.square(normalised(images.astype(np.float64))).sum(axis=1)
    best = evenness[(exposure * evenness).argmax()]
    trust: Floats = exposure * np.minimum(evenness / (_EVEN_ENOUGH * best), 1) ** 16
    return np.asarray(np.maximum(trust / trust.max(), _LEAST))
