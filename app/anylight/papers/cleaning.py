"""Fumihiko Sakaue and Takeshi Shakunaga, "Robust optimization of projection onto eigenspaces by
iterative residue analysis".
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike

from anylight.arrays import Floats
from anylight.imaging.picture import Picture
from anylight.imaging.views import as_bytes
from anylight.inspection import defects
from anylight.inspection.appearance import learn_whole, most_telling
from anylight.inspection.cleaning import Cleaning, clean_whole
from anylight.inspection.grids import resized
from anylight.papers.estimators import Estimator
from anylight.papers.inputs import check_threshold, gain_of, grey_levels, plane_of, stack_of
from anylight.photometry import residue
from anylight.photometry.eigenspace import AXES, learn_eigenspace
from anylight.photometry.normalising import normalised
from anylight.photometry.residue import Projection

__all__ = ["Cleaner", "Eigenspace", "Projection"]

_GLIMPSE = (64, 64)


class Eigenspace(Estimator):
    """The mean and first principal axes of one subject's images, each divided by its sum.

    `fit` sets `mean_` (...) and `components_` (k, ...). k is less than `n_components` if the
    images do not vary in so many ways.
    """

    def __init__(self, n_components: int = AXES) -> None:
        self.n_components = n_components

    def fit(self, images: ArrayLike, labels: object = None) -> Self:  # noqa: ARG002
        """Learn from aligned `images` (n, ...)."""
        if self.n_components < 1:
            raise ValueError(f"n_components must be 1 or more, not {self.n_components}.")
        stack = stack_of(images)
        shape = stack.shape[1:]
        self._space = learn_eigenspace(grey_levels(stack), plane_of(shape), self.n_components)
        self.mean_ = self._space.mean.reshape(shape)
        self.components_ = self._space.axes.reshape(-1, *shape)
        return self

    def transform(self, images: ArrayLike) -> Floats:
        """The coefficients (n, k) of the plain projection."""
        return (self._points(images) - self._space.mean) @ self._space.axes.T

    def fit_transform(self, images: ArrayLike, labels: object = None) -> Floats:
        return self.fit(images, labels).transform(images)

    def inverse_transform(self, coefficients: ArrayLike) -> Floats:
        """The images (n, ...) at those coefficients. Each sums to 1."""
        self._check_fitted()
        return np.asarray(self.mean_ + np.tensordot(np.asarray(coefficients), self.components_, 1))

    def project(self, image: ArrayLike, threshold: float = residue.THRESHOLD) -> Projection:
        """The paper's iterated projection of one image, which leaves its noise out."""
        check_threshold(threshold)
        [point], shape = self._points(np.asarray(image)[None]), self.mean_.shape
        found, _ = residue.project_robustly(point, self._space, plane_of(shape), threshold)
        return replace(
            found,
            image=found.image.reshape(shape),
            cleaned=found.cleaned.reshape(shape),
            noise=found.noise.reshape(shape),
        )

    def _points(self, images: ArrayLike) -> Floats:
        self._check_fitted()
        stack = stack_of(images, self.mean_.shape)
        return normalised(stack.reshape(len(stack), -1).astype(np.float64))


class Cleaner(Estimator):
    """What `/clean` does under whole framing: registration, the projection, and defects.

    Images are grey (rows, columns) or RGB (rows, columns, 3), and their sizes may differ.
    `threshold` is the paper's θ. Turn `rigid` off for a face.
    """

    def __init__(self, threshold: float = defects.THRESHOLD, rigid: bool = True) -> None:
        self.threshold = threshold
        self.rigid = rigid

    def fit(self, images: Iterable[ArrayLike], labels: object = None) -> Self:  # noqa: ARG002
        """Learn from images of one good part, under several lights."""
        if not (pictures := [_picture(image)[0] for image in images]):
            raise ValueError("Give one image or more.")
        order = most_telling(np.stack([resized(one.pixels, _GLIMPSE).ravel() for one in pictures]))
        self.appearance_ = learn_whole((pictures[n] for n in order), self.rigid)
        return self

    def clean(self, image: ArrayLike) -> Cleaning:
        """Find and fill in the noise of one image. The results are in its own scale."""
        self._check_fitted()
        check_threshold(self.threshold)
        picture, gain = _picture(image)
        found = clean_whole(picture, self.appearance_, self.threshold)
        if gain == 1:
            return found
        shown, projection, cleaned = found.input, found.projection, found.cleaned
        return replace(
            found, input=shown / gain, projection=projection / gain, cleaned=cleaned / gain
        )


def _picture(image: ArrayLike) -> tuple[Picture, float]:
    """From 0 to 255, and the gain that took it there."""
    values = np.asarray(image)
    if values.ndim < 2 or values.shape[2:] not in ((), (3,)):
        raise ValueError(f"An image is (rows, columns) or (rows, columns, 3), not {values.shape}.")
    [checked] = stack_of([values])
    if values.dtype == np.uint8:
        return Picture.of(np.ascontiguousarray(values)), 1
    levels = checked * (gain := gain_of(checked))
    if levels.ndim == 2:
        return Picture.of(levels), gain
    grey = cv2.cvtColor(levels, cv2.COLOR_RGB2GRAY)
    return replace(Picture.of(grey), colour=as_bytes(levels)), gain
