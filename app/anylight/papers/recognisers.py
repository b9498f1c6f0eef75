"""Yoichi Sato, "Object recognition under varying illumination: application to face recognition"."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from anylight.arrays import Array, Floats, Mask
from anylight.papers.estimators import Classifier
from anylight.papers.inputs import by_class, grey_levels, plane_of, stack_of
from anylight.photometry.basis import learn_basis
from anylight.photometry.normalising import centred
from anylight.photometry.one_against_one import train_one_against_one
from anylight.photometry.ransac import scattered, synthesise
from anylight.photometry.supports import Finalists, contest, outliers


def basis_images(images: ArrayLike) -> Floats:
    """Three images whose mixes give one matt subject under any distant light.

    From `images` (n, ...) of it under several lights, leaving out shadowed and saturated pixels.
    Returns (3, ...). They are orthogonal, and each has a mean square of 1.
    """
    stack = stack_of(images)
    basis, _ = learn_basis(grey_levels(stack), plane_of(stack.shape[1:]))
    return np.asarray(basis * stack[0].size ** 0.5, np.float32).reshape(-1, *stack.shape[1:])


@dataclass(frozen=True, eq=False)
class Alignment:
    """One class's best account of an image."""

    label: Any
    light: Floats
    """(3,): the mix of the class's basis images, in the image's own scale."""
    reconstruction: Floats
    """That mix, clamped at 0."""
    inliers: Mask
    score: float

    @property
    def support(self) -> float:
        return float(self.inliers.mean())


class PaRansac(Classifier):
    """Photometric alignment with RANSAC: the class whose basis explains the most pixels wins.

    `rng` is a seed or a NumPy generator. `fit` draws from it once, so a fitted model always gives
    an image the same answer. It sets `classes_`, and `bases_` (classes, 3, ...).
    """

    def __init__(self, rng: int | np.random.Generator | None = None) -> None:
        self.rng = rng

    def fit(self, images: ArrayLike, labels: ArrayLike) -> Self:
        """Learn from `images` (n, ...) and their `labels` (n,)."""
        self.classes_, own = by_class(stack_of(images), labels)
        self.bases_ = np.stack([basis_images(each) for each in own])
        order = scattered(plane_of(self.bases_.shape[2:]))
        self._scattered = list(self.bases_.reshape(len(own), 3, -1).take(order, axis=2))
        self._seed = int(np.random.default_rng(self.rng).integers(2**63))
        return self

    def predict(self, images: ArrayLike) -> Array:
        """The label of each image, (n,)."""
        contests = (self._contest(image, 1) for image in self._checked(images))
        return self.classes_[[found.places[found.scores.argmax()] for found in contests]]

    def decision_function(self, images: ArrayLike) -> Floats:
        """Each class's score from 0 to 1, (n, classes)."""
        stack = self._checked(images)
        return np.stack([self._contest(image, len(self.classes_)).scores for image in stack])

    def align(self, image: ArrayLike, label: Any = None) -> Alignment:
        """Fit the light of one image, as the class `label` or else as the best one."""
        [seen] = self._checked(np.asarray(image)[None])
        if label is None:
            [label] = self.predict([seen])
        if label not in (labels := self.classes_.tolist()):
            raise ValueError(f"{label!r} is not one of the classes.")
        place = labels.index(label)
        found = contest([self._scattered[place]], seen.reshape(plane_of(seen.shape)), 1, self._seed)
        fit = synthesise(self.bases_[place].reshape(3, -1), found.lights[0]).reshape(seen.shape)
        score = float(found.scores[0])
        return Alignment(labels[place], found.lights[0], fit, ~outliers(seen, fit), score)

    def _checked(self, images: ArrayLike) -> Floats:
        self._check_fitted()
        return stack_of(images, self.bases_.shape[2:])

    def _contest(self, image: Floats, top_k: int) -> Finalists:
        return contest(self._scattered, image.reshape(plane_of(image.shape)), top_k, self._seed)


class NormalisedSvm(Classifier):
    """Linear SVMs, one against one, on images divided by their sums. It draws nothing by chance."""

    def fit(self, images: ArrayLike, labels: ArrayLike) -> Self:
        """Learn from `images` (n, ...) and their `labels` (n,). It sets `classes_`."""
        stack = stack_of(images)
        self.classes_, own = by_class(stack.reshape(len(stack), -1), labels)
        self._shape = stack.shape[1:]
        self._svms = train_one_against_one(centred(np.concatenate(own)), list(map(len, own)))
        return self

    def predict(self, images: ArrayLike) -> Array:
        """The label of each image, (n,)."""
        best = self.decision_function(images).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def decision_function(self, images: ArrayLike) -> Floats:
        """Each class's share of the duels won, (n, classes). The worst margin splits a tie."""
        self._check_fitted()
        stack = stack_of(images, self._shape)
        return np.stack([self._svms.scores(centred(image.ravel())) for image in stack])
