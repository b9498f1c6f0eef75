"""Three basis images whose combinations give a matt surface under any distant light."""

import cv2
import numpy as np

from anylight.arrays import Floats, Shape
from anylight.photometry.normalising import normalised
from anylight.photometry.shading import completed
from anylight.photometry.trust import trust_in

RANK = 3
_SATURATED = 250
_SHADOW = 0.3
"""A pixel is in shadow below this share of its usual brightness."""
_ROUNDS = 5
_RIDGE = 1e-3
_COARSE_SIDE = 8
_LEAST_CHANGE = 0.02
"""A light counts as new when it changes the coarse image by this share."""


def learn_basis(images: Floats, shape: Shape) -> tuple[Floats, int]:
    """Factor flattened images (n, D), grey values 0 to 255, into lights and basis images.

    Weighted least squares that leaves out shadowed and saturated pixels, alternating between
    the lights and the basis from an SVD (Sato, after Georghiades, Kriegman and Belhumeur 1998).

    Returns the orthonormal basis (3, D), and how many independent lights the images showed.
    Generic shading fills the rows past that number.
    """
    scaled = normalised(images.astype(np.float64)) * images.shape[1]
    rank, trust = count_lights(scaled, shape), trust_in(images)
    usual = np.average(scaled, axis=0, weights=trust)
    weights = ((images < _SATURATED) & (scaled > _SHADOW * usual)).astype(np.float64)
    scaled *= np.sqrt(trust)[:, None]
    lights = np.linalg.eigh(scaled @ scaled.T)[1][:, ::-1][:, :rank]
    basis = lights.T @ scaled
    for _ in range(_ROUNDS if len(images) > rank else 0):
        basis = _refit(scaled, weights, lights, basis.T).T
        lights = _refit(scaled.T, weights.T, basis.T, lights)
    axes = np.linalg.qr(basis.T)[0].T
    axes[0] *= np.sign(axes[0].sum())
    return completed(axes, usual.reshape(shape), RANK), rank


def count_lights(images: Floats, shape: Shape) -> int:
    """How many independent lights, from 1 to 3, normalised images (n, D) show.

    Counted on coarse copies: light changes whole regions, while noise and small movements,
    which would pass for a third light, change only detail.
    """
    # In a flat array there is no telling which pixels are neighbours.
    size = [side if min(shape) == 1 else min(side, _COARSE_SIDE) for side in shape[::-1]]
    coarse = np.array(
        [cv2.resize(image.reshape(shape), size, interpolation=cv2.INTER_AREA) for image in images]
    )
    strengths = np.linalg.svd(coarse.reshape(len(images), -1), compute_uv=False)[:RANK]
    return int((strengths > _LEAST_CHANGE * strengths[0]).sum())


def _refit(values: Floats, weights: Floats, known: Floats, previous: Floats) -> Floats:
    """Solve `values ≈ known @ result.T` by weighted least squares, a column at a time.

    A column with too few weighted values keeps its `previous` row in the directions left open.
    """
    ridge = _RIDGE * known.T @ known
    products = (known[:, :, None] * known[:, None, :]).reshape(len(known), -1)
    normal = (weights.T @ products).reshape(-1, *ridge.shape) + ridge
    target = (weights * values).T @ known + previous @ ridge
    return np.linalg.solve(normal, target[..., None])[..., 0]
