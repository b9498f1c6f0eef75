"""Linear support vector machines, one for each pair of classes, kept in their dual form."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
lazy from sklearn.svm import SVC  # It is slow to import, and only training needs it.

from anylight.arrays import Array, Floats

Progress = Callable[[int, int], None]
"""Told how many steps are done, and how many there are."""

_PENALTY = 1.0
"""The SVM's C. With pixels near 1 no multiplier comes close to it, so the margin is hard."""
_GROUP_IMAGES = 256


@dataclass(frozen=True, eq=False)
class OneAgainstOne:
    """All n(n − 1)/2 machines. As weight vectors, those of 1,000 classes would fill 8 GB."""

    images: Floats
    """The training images (m, D), class after class."""
    starts: Array
    """Each class's first row in `images`, (n,)."""
    multipliers: Floats
    """(m, n): an image's weight in the machine that splits its class from each other one."""
    biases: Floats
    """(n, n), antisymmetric."""

    def margins(self, image: Floats) -> Floats:
        """(n, n): positive where the row's class beats the column's."""
        pulls = np.add.reduceat(self.multipliers * (self.images @ image)[:, None], self.starts)
        margins: Floats = pulls - pulls.T + self.biases
        return margins

    def scores(self, image: Floats) -> Floats:
        """Each class's share of the duels won. Its worst margin splits a tie."""
        margins = self.margins(image)
        wins = (margins > 0).sum(axis=1)
        np.fill_diagonal(margins, np.inf)
        worst = margins.min(axis=1).astype(np.float64)
        scores: Floats = (wins + 0.5 + np.arctan(worst) / np.pi) / len(wins)
        return scores


def train_one_against_one(
    images: Floats, counts: Sequence[int], progress: Progress | None = None
) -> OneAgainstOne:
    """Train on `images` (m, D), of which each class in turn has `counts`.

    A machine depends on its two classes alone, so the classes are trained two groups at a time.
    That bounds the kernel's size, and gives progress something to count.
    """
    labels = np.repeat(np.arange(len(counts)), counts)
    svms = OneAgainstOne(
        images,
        starts=np.cumsum([0, *counts[:-1]]),
        multipliers=np.zeros((len(images), len(counts)), np.float32),
        biases=np.zeros((len(counts), len(counts)), np.float32),
    )
    groups = svms.starts // _GROUP_IMAGES
    rows = [np.flatnonzero(groups[labels] == group) for group in np.unique(groups)]
    batches = [np.concatenate(pair) for pair in combinations(rows, 2)] or rows
    for done, batch in enumerate(batches, 1):
        if len(counts) > 1:
            _train_batch(svms, batch, labels[batch])
        if progress:
            progress(done, len(batches))
    return svms


def _train_batch(svms: OneAgainstOne, rows: Array, labels: Array) -> None:
    # One image a class is meant, though scikit-learn takes that for a regression problem.
    warnings.filterwarnings("ignore", "The number of unique classes", module=r"sklearn\.svm\.")
    images = svms.images[rows].astype(np.float64)
    svc = SVC(C=_PENALTY, kernel="precomputed").fit(images @ images.T, labels)
    classes = svc.classes_
    # A support vector has a coefficient for each class but its own, in order.
    own = np.searchsorted(classes, labels[svc.support_])[:, None]
    places = np.arange(len(classes) - 1)
    rivals = classes[places + (places >= own)]
    svms.multipliers[rows[svc.support_, None], rivals] = np.abs(svc.dual_coef_.T)
    # With just two classes, scikit-learn turns the sign round.
    biases = -svc.intercept_ if len(classes) == 2 else svc.intercept_
    first, second = (classes[side] for side in np.triu_indices(len(classes), 1))
    svms.biases[first, second] = biases
    svms.biases[second, first] = -biases
