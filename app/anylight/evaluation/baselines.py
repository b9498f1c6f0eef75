"""The methods that Sato compares with. Each picks one person for an image, and is never served."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from anylight.arrays import Array, Floats
from anylight.photometry.basis import learn_basis
from anylight.photometry.normalising import normalised
from anylight.photometry.one_against_one import train_one_against_one
from anylight.recognition.lighting import SHAPE

Classifier = Callable[[Floats], int]
"""From an image (D,) to a person's place in the enrolment."""
Trainer = Callable[[list[Floats]], Classifier]
"""From each person's images (n, D)."""

_DIMENSIONS = 5
"""What the paper's eigenfaces and Fisher faces keep."""


def _nearest_neighbour(people: list[Floats]) -> Classifier:
    return _nearest(people, lambda images: images)


def _eigenfaces(people: list[Floats]) -> Classifier:
    axes = _principal_axes(np.concatenate(people), _DIMENSIONS)
    return _nearest(people, lambda images: images @ axes.T)


def _fisherfaces(people: list[Floats]) -> Classifier:
    """Belhumeur's recipe: n − c principal axes first, so that the scatter within has an inverse."""
    images = np.concatenate(people)
    axes = _principal_axes(images, len(images) - len(people))
    within = np.concatenate([own - own.mean(axis=0) for own in people]) @ axes.T
    total = (images - images.mean(axis=0)) @ axes.T
    # Whitened by the total scatter, the least scatter within is the most between.
    spreads = np.maximum(np.linalg.norm(total, axis=0), np.finfo(float).eps)
    mixes = np.linalg.eigh((within / spreads).T @ (within / spreads))[1][:, :_DIMENSIONS]
    directions = (mixes / spreads[:, None]).T @ axes
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    return _nearest(people, lambda images: images @ directions.T)


def _svm(people: list[Floats]) -> Classifier:
    svms = train_one_against_one(np.concatenate(people), [len(own) for own in people])
    return lambda image: int(svms.scores(image).argmax())


def _least_squares(people: list[Floats], floor: float) -> Classifier:
    """The distance to Ba, clamped at `floor`, with a from plain least squares."""
    bases = np.stack([learn_basis(own, SHAPE)[0] for own in people])

    def classify(image: Floats) -> int:
        fits = np.maximum(np.einsum("pk,pkd->pd", bases @ image, bases), floor)
        return int(np.square(fits - image).sum(axis=1).argmin())

    return classify


def _nearest(people: list[Floats], project: Callable[[Floats], Floats]) -> Classifier:
    points = project(np.concatenate(people))
    owners: Array = np.repeat(np.arange(len(people)), [len(own) for own in people])
    halves = np.square(points).sum(axis=1) / 2
    return lambda image: int(owners[(halves - points @ project(image)).argmin()])


def _principal_axes(images: Floats, count: int) -> Floats:
    axes: Floats = np.linalg.svd(images - images.mean(axis=0), full_matrices=False)[2]
    return axes[: max(count, 1)]


def _on_normalised(train: Trainer) -> Trainer:
    def trained(people: list[Floats]) -> Classifier:
        classify = train([normalised(own) for own in people])
        return lambda image: classify(normalised(image))

    return trained


BASELINES: Mapping[str, Trainer] = {
    "NN-1": _nearest_neighbour,
    "NN-2": _on_normalised(_nearest_neighbour),
    "EF-1": _eigenfaces,
    "EF-2": _on_normalised(_eigenfaces),
    "FLD-1": _fisherfaces,
    "FLD-2": _on_normalised(_fisherfaces),
    "SVM-1": _svm,
    "IS": partial(_least_squares, floor=-np.inf),
    "PA-LS": partial(_least_squares, floor=0),
}
"""By the paper's names: -1 is on raw pixels, and -2 on normalised ones. SVM-2 is `svm`."""
