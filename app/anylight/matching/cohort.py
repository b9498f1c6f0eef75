"""From cells that agree to a score, and from a score to the chance that a stranger gets it.

An eye agrees fairly well with anybody's eye, and a shadow with nobody's. So each cell is judged
against how the same cell of the same probe fits other people.
"""

import math
from dataclasses import dataclass

import numpy as np
from numba import njit

from anylight.arrays import Floats, ramp
from anylight.matching.codes import CELLS

ENOUGH_OTHERS = 12
"""With fewer other people than this, rendered heads help to say what is usual."""

_RENDERED_WORTH = 3
"""How many real people the rendered heads count for when there are no others."""
_USUAL_AGREEMENT = 0.1
_GREATEST_Z = 3.5
"""Or one trait that the other people lack, shared with a stranger, could carry a name."""

# Against one cluster, at most one stranger in 100 passes _HUNDREDTH. Each _DECADE more is ten
# times rarer.
_HUNDREDTH = 1.18
_DECADE = 0.125

_BEST_CELLS = 12
_CHANCE, _SUBSTANTIAL = 0.16, 0.195
"""Noise and clutter reach the first in their best cells. Hardly a true match misses the second."""
_FOR_THINGS = 0.06
"""Different things share a backdrop and often an outline, so they must agree by so much more."""


@dataclass(frozen=True, eq=False)
class Cohort:
    """How each cell of one probe fits just anybody."""

    mean: Floats
    spread: Floats

    @classmethod
    def among(cls, others: Floats, rendered: Floats) -> Cohort:
        """From its cells' fits, (n, CELLS), to other people and, if they are few, to heads."""
        return cls(*_mean_and_spread(others, rendered))

    def z_scores(self, cells: Floats) -> Floats:
        """How far each cell fits better than usual, in spreads. One that does not has no vote."""
        return np.asarray(((cells - self.mean) / self.spread).clip(0, _GREATEST_Z))

    def score(self, cells: Floats) -> Floats:
        """The root mean square z-score. Strangers get about 0.7."""
        return np.asarray(np.sqrt(np.square(self.z_scores(cells)).sum(axis=-1) / CELLS))


def confidence(score: float, chances: int) -> float:
    """The chance that a stranger would score less than this against each of so many clusters."""
    odds = 10 ** ((_HUNDREDTH - score) / _DECADE) / 100
    return math.exp(-chances * odds)


def substance(cells: Floats, facelike: bool) -> float:
    """From 0 to 1, whether any part of the probe truly fits.

    A score is relative, so by chance even noise fits one person unusually well now and then.
    """
    best = best_agreement(cells) - (0 if facelike else _FOR_THINGS)
    return float(ramp(best, _CHANCE, _SUBSTANTIAL))


def best_agreement(cells: Floats) -> float:
    return math.fsum(sorted(cells.tolist())[-_BEST_CELLS:]) / _BEST_CELLS


@njit(cache=True, nogil=True)
def _mean_and_spread(others: Floats, rendered: Floats) -> tuple[Floats, Floats]:
    count = len(others)
    worth = _RENDERED_WORTH * max(1 - count / ENOUGH_OTHERS, 0.0)
    like_heads = rendered.mean() if worth else 0.0
    mean, variance = np.empty(CELLS), np.empty(CELLS)
    for cell in range(CELLS):
        # A straight-line fit: real faces resemble each other more than they resemble the heads.
        guess = 0.02 + 0.55 * rendered[:, cell].mean() + 0.4 * like_heads if worth else 0.0
        mean[cell] = (others[:, cell].sum() + worth * guess) / (count + worth)
        squares = 2 * worth * (0.03 + 0.17 * guess) ** 2
        for fit in others[:, cell]:
            squares += (fit - mean[cell]) ** 2
        variance[cell] = squares / (max(count - 1, 0) + 2 * worth) * (1 + 1 / (count + worth))
    # In a clear picture, a stranger's cells rise and fall together.
    usual, whole = mean.mean(), variance.mean()
    widening = max(usual / _USUAL_AGREEMENT, 0.8) * min(max(1 + 16 * (usual - 0.095), 1.0), 1.4)
    # A cell's own variance is a noisy figure, so it is averaged with the whole face's.
    return mean, np.sqrt(np.maximum((variance + whole) / 2, 0.03**2) * widening)
