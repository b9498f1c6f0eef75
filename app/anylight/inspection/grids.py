"""Coarser copies of an image, and the matrices between them."""

import cv2
import numpy as np

from anylight.arrays import Array, Floats, Shape
from anylight.imaging.resampling import warped


def within(shape: Shape, pixels: float) -> Shape:
    """`shape`, or the same proportions with about so many pixels if that is fewer."""
    return scaled(shape, min((pixels / (shape[0] * shape[1])) ** 0.5, 1))


def scaled(shape: Shape, factor: float) -> Shape:
    return max(round(shape[0] * factor), 1), max(round(shape[1] * factor), 1)


def stretch(source: Shape, target: Shape) -> Floats:
    """The matrix that takes points of one shape to those of another."""
    return np.diag([target[1] / source[1], target[0] / source[0], 1])


def similarity(cosine: float, sine: float, shape: Shape) -> Floats:
    """A turn and a growth about the middle of an image."""
    matrix = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]], float)
    middle = np.array(shape[::-1]) / 2
    matrix[:2, 2] = middle - matrix[:2, :2] @ middle
    return matrix


def turned(image: Array, degrees: float) -> Array:
    angle = np.radians(degrees)
    return resampled(image, similarity(np.cos(angle), np.sin(angle), image.shape), image.shape)


def zoom(matrix: Floats) -> float:
    """How many times longer a matrix makes things."""
    return float(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]) ** 0.5)


def resized(image: Array, shape: Shape) -> Array:
    """It averages where it shrinks."""
    if image.shape[:2] == shape:
        return image
    # Halving is several times quicker than any other averaging.
    while image.shape[0] >= 2 * shape[0] and image.shape[1] >= 2 * shape[1]:
        half = image.shape[1] // 2, image.shape[0] // 2
        image = cv2.resize(image, half, interpolation=cv2.INTER_LINEAR)
    shrinks = image.shape[0] > shape[0]
    return cv2.resize(
        image, shape[::-1], interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
    )


def resampled(image: Array, to_image: Floats, shape: Shape) -> Array:
    """An image of `shape`, whose points `to_image` takes into `image`."""
    if np.abs(to_image - stretch(shape, image.shape[:2])).max() < 1e-6:
        return resized(image, shape)
    if (factor := zoom(to_image)) > 1.3:
        smaller = scaled(image.shape[:2], 1 / factor)
        image, to_image = resized(image, smaller), stretch(image.shape[:2], smaller) @ to_image
    return warped(image, to_image, shape[1], shape[0])
