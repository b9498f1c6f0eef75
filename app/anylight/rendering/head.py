"""A head, grown from a seed into a surface that light can fall on."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from anylight.arrays import Array
from anylight.rendering import features, texture
from anylight.rendering.clay import PIXELS_PER_MM, WIDTH, Clay, Genes


@dataclass(frozen=True)
class Head:
    """One imaginary person. The same seed, from 0 up, always gives the same head."""

    seed: int


@dataclass(frozen=True, eq=False)
class Surface:
    """Maps of one shape. Heights are in pixels, and `normals` is (3, rows, columns)."""

    height: Array
    normals: Array
    albedo: Array
    gloss: Array
    opacity: Array
    openness: Array
    """How much ambient light reaches each point: less in the hollows."""


@lru_cache(maxsize=8)
def surface(head: Head, left: int, top: int, bottom: int) -> Surface:
    """The head within a window of the canvas that is centred on the midline."""
    genes, rows = Genes(head.seed), slice(top, bottom)
    build = features.Build.drawn(genes)
    half = Clay.over((rows, slice(WIDTH // 2, WIDTH - left)))
    for sculpt in features.skull, features.eye, features.nose, features.mouth:
        sculpt(half, build, genes)
    features.ear_and_body(half, build, genes)

    clay = Clay.over((rows, slice(left, WIDTH - left)))
    _mirror(half, clay, genes)
    for cover in texture.skin, texture.brows, texture.stubble, texture.hair:
        cover(clay, build, genes)

    height = cv2.GaussianBlur(clay.height * PIXELS_PER_MM, (3, 3), 0.6)
    down, across = np.gradient(height)
    normals = np.stack([-across, -down, np.ones_like(height)]) / np.sqrt(1 + across**2 + down**2)
    openness = np.clip(1 + (height - cv2.blur(height, (25, 25))) / 14, 0.3, 1)
    return Surface(height, normals, clay.albedo, clay.gloss, clay.opacity, openness)


def _mirror(half: Clay, whole: Clay, genes: Genes) -> None:
    """Fill both halves from one, bent a little, as no face is symmetrical."""
    grid: Array = np.indices(whole.height.shape, np.float32)
    rows, columns = grid
    columns += 0.9 * genes.grain(whole, 24)
    rows += 0.9 * genes.grain(whole, 24)
    for source, target in zip(half.maps, whole.maps, strict=True):
        both = np.hstack([source[:, ::-1], source])
        target[:] = cv2.remap(both, columns, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
