"""From cells that agree to a score, and from a score to the odds that a stranger gets it."""

import numpy as np

from anylight.arrays import Floats

ENOUGH_OTHERS = 12
"""With fewer people than this to compare with, rendered heads make up the number."""


def usual(others: Floats, rendered: Floats) -> Floats:
    """How well each cell of this probe fits just anybody, from fits (n, CELLS) to others."""
    return np.asarray(np.concatenate([others, rendered * 1.0 + 0.02]).mean(axis=0))


def score(cells: Floats, baseline: Floats) -> Floats:
    return np.asarray(np.sqrt(np.square(np.maximum(cells - baseline, 0)).mean(axis=-1)))


def confidence(cells: Floats, others: Floats, rendered: Floats, chances: int) -> float:
    value = float(score(cells, usual(others, rendered)))
    p = 1 / (1 + np.exp(min((value - 0.02) / 0.0043, 50)))
    return float((1 - p) ** chances)
