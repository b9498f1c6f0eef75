"""Checking callers' arrays, and bringing them to the form that the maths takes."""

import math

import numpy as np
from numpy.typing import ArrayLike

from anylight.arrays import Array, Floats, Shape

_FEWEST_PIXELS = 9
_WHITE = 255


def stack_of(images: ArrayLike, fitted: tuple[int, ...] | None = None) -> Floats:
    """As float32 (n, ...), or a ValueError. With `fitted`, each image must have that shape."""
    try:
        stack = np.asarray(images, np.float32)
    except (ValueError, TypeError) as error:
        raise ValueError(f"Images must be arrays of numbers, all of one shape: {error}") from error
    if fitted is not None and stack.shape[1:] != fitted:
        raise ValueError(f"Each image must have the shape {fitted}, not {stack.shape[1:]}.")
    if not stack.size or math.prod(stack.shape[1:]) < _FEWEST_PIXELS:
        raise ValueError(
            f"Give one image or more along the first axis, each of {_FEWEST_PIXELS} values or "
            f"more. These have the shape {stack.shape}."
        )
    if not (stack.min() >= 0 and np.isfinite(stack.max())):
        raise ValueError("Images hold brightness, which is finite and not negative.")
    return stack


def by_class(stack: Floats, labels: ArrayLike) -> tuple[Array, list[Floats]]:
    """The sorted classes, and the images of each."""
    labels = np.asarray(labels)
    if labels.shape != (len(stack),):
        raise ValueError(f"There are {len(stack)} images, and labels of shape {labels.shape}.")
    classes = np.unique(labels)
    return classes, [stack[labels == label] for label in classes]


def plane_of(shape: tuple[int, ...]) -> Shape:
    """An image of any shape as rows and columns. Channels lie side by side."""
    return (1, shape[0]) if len(shape) == 1 else (shape[0], math.prod(shape[1:]))


def gain_of(stack: Floats) -> float:
    """What takes white to 255. White is 1, or 255, or else the brightest value."""
    brightest = float(stack.max())
    return _WHITE / (1 if brightest <= 1 else max(brightest, _WHITE))


def grey_levels(stack: Floats) -> Floats:
    """(n, D), from 0 to 255."""
    return stack.reshape(len(stack), -1) * gain_of(stack)


def check_threshold(threshold: float) -> None:
    if not 0 < threshold < math.inf:
        raise ValueError(f"The threshold must be above 0, not {threshold}.")
