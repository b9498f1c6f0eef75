"""From cells that agree to a score, and from a score to the chance that a stranger gets it.

An eye agrees fairly well with anybody's eye, and a shadow with nobody's. So each cell is judged
against how the same cell of the same probe fits other people.
"""

import math
from dataclasses import dataclass

import numpy as np

from anylight.arrays import Floats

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
    def among(cls, others: Floats, rendered: Floats) -> "Cohort":
        """From its cells' fits, (n, CELLS), to other people and, if they are few, to heads."""
        count = len(others)
        worth = _RENDERED_WORTH * max(1 - count / ENOUGH_OTHERS, 0)
        guess = _real_from_rendered(rendered) if worth else np.zeros(others.shape[1])
        mean = (others.sum(axis=0) + worth * guess) / (count + worth)
        squares = np.square(others - mean).sum(axis=0) + 2 * worth * (0.03 + 0.17 * guess) ** 2
        variance = squares / (max(count - 1, 0) + 2 * worth) * (1 + 1 / (count + worth))
        # A cell's own variance is a noisy figure, so it is averaged with the whole face's.
        variance = (variance + variance.mean()) / 2
        return cls(mean, np.sqrt(np.maximum(variance, 0.03**2) * _clarity(float(mean.mean()))))

    def z_scores(self, cells: Floats) -> Floats:
        """How far each cell fits better than usual, in spreads. One that does not has no vote."""
        return np.asarray(np.clip((cells - self.mean) / self.spread, 0, _GREATEST_Z))

    def score(self, cells: Floats) -> Floats:
        """The root mean square z-score. Strangers get about 0.7."""
        return np.asarray(np.sqrt(np.square(self.z_scores(cells)).mean(axis=-1)))


def confidence(score: float, chances: int) -> float:
    """The chance that a stranger would score less than this against each of so many clusters."""
    odds = 10 ** ((_HUNDREDTH - score) / _DECADE) / 100
    return math.exp(-chances * odds)


def substance(cells: Floats, facelike: bool) -> float:
    """From 0 to 1, whether any part of the probe truly fits.

    A score is relative, so by chance even noise fits one person unusually well now and then.
    """
    best = best_agreement(cells) - (0 if facelike else _FOR_THINGS)
    return float(np.interp(best, (_CHANCE, _SUBSTANTIAL), (0, 1)))


def best_agreement(cells: Floats) -> float:
    return float(np.sort(cells)[-_BEST_CELLS:].mean())


def _clarity(usual: float) -> float:
    """Widens the variance: in a clear picture, a stranger's cells rise and fall together."""
    return max(usual / _USUAL_AGREEMENT, 0.8) * float(np.interp(usual, (0.095, 0.12), (1, 1.4)))


def _real_from_rendered(rendered: Floats) -> Floats:
    """A straight-line fit: real faces resemble each other more than they resemble the heads."""
    return np.asarray(0.02 + 0.55 * rendered.mean(axis=0) + 0.4 * rendered.mean())
