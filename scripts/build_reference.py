"""Write `anylight/matching/reference.bin` from rendered heads.

    python -m scripts.build_reference

Rendering them takes seconds, which a server should not spend at every start. Run this after a
change to the renderer or to the codes, and raise the version in `recognition/recipes.py`.
"""

from pathlib import Path

import cv2
import numpy as np

from anylight.arrays import Array, pack
from anylight.detection import typical
from anylight.detection.face import Face
from anylight.imaging.picture import Picture
from anylight.matching import reference
from anylight.matching.codes import FINE, MARGIN
from anylight.matching.cohort import ENOUGH_OTHERS
from anylight.matching.texture import CONTRAST
from anylight.recognition.coding import codes_of, templates_of
from anylight.rendering import Camera, Head, Light, render_portrait
from anylight.rendering.camera import CROP_HEIGHT, CROP_LEFT, CROP_TOP, CROP_WIDTH
from anylight.rendering.clay import HEIGHT
from anylight.rendering.head import surface

# Seeds far from any that the demo, the tests or the benchmark use.
HEADS = [Head(7_000_000 + n) for n in range(48)]
LIGHTS = [Light(0, 0), Light(12, 0), Light(-12, 0), Light(0, 12), Light(0, -12)]
HARSH_LIGHTS = [Light(0, elevation) for elevation in (0, 35, 80, -30)] + [
    Light(side * azimuth, 15) for azimuth in (40, 80, 110) for side in (1, -1)
]
FRAME = np.array([[CROP_WIDTH, 0, CROP_LEFT], [0, CROP_HEIGHT, CROP_TOP], [0, 0, 1.0]])
STEEPEST = 0.4
SHRINKAGE = 2


def framed(head: Head, light: Light) -> Face:
    return Face.cut(Picture.of(render_portrait(head, light, Camera(noise=1))), FRAME)


def average_slopes() -> Array:
    normals = np.mean([surface(head, 0, 0, HEIGHT).normals for head in HEADS], axis=0)
    margin_x, margin_y = round(MARGIN * CROP_WIDTH), round(MARGIN * CROP_HEIGHT)
    rows = slice(CROP_TOP - margin_y, CROP_TOP + CROP_HEIGHT + margin_y)
    columns = slice(CROP_LEFT - margin_x, CROP_LEFT + CROP_WIDTH + margin_x)
    size = (round(FINE.side * (1 + 2 * MARGIN)),) * 2
    slopes = normals[:2, rows, columns] / np.maximum(normals[2, rows, columns], STEEPEST)
    return np.array([cv2.resize(s, size, interpolation=cv2.INTER_AREA) for s in slopes], np.float16)


def clutter(rng: np.random.Generator) -> Face:
    """Overlapping ellipses, which have the long edges of ordinary scenes."""
    scene = np.full((128, 128), 100, np.float32)
    for _ in range(rng.integers(3, 60)):
        centre, axes = rng.uniform(-20, 148, 2).tolist(), np.exp(rng.uniform(1.5, 5.5, 2)).tolist()
        angle = float(rng.choice([0, 90, rng.uniform(0, 180)]))
        cv2.ellipse(scene, (centre, axes, angle), rng.uniform(5, 250), -1)
    return Face.whole(Picture.of(np.clip(scene + rng.normal(0, 1, scene.shape), 0, 255)))


def typical_filters() -> Array:
    """The average codes under each light, less what clutter shows too: a linear discriminant."""
    margin = round(MARGIN * typical.BAND.side)
    inside = np.s_[..., margin:-margin, margin:-margin]
    means = np.mean(
        [[codes(framed(head, light)) for light in HARSH_LIGHTS] for head in HEADS], axis=0
    )
    means = np.pad(means[inside], [(0, 0), (0, 0), (margin, margin), (margin, margin)])
    # Clutter looks the same everywhere, so its covariance is one small matrix a frequency.
    rng = np.random.default_rng(0)
    spectra = np.fft.fft2([codes(clutter(rng)) for _ in range(600)], norm="ortho")
    covariance = np.einsum("nayx,nbyx->yxab", spectra, spectra.conj()) / len(spectra)
    inverse = np.linalg.inv(covariance + SHRINKAGE * np.eye(covariance.shape[-1]))
    filters = np.fft.ifft2(np.einsum("yxab,lbyx->layx", inverse, np.fft.fft2(means))).real[inside]
    # A smooth gradient has the same code everywhere, and must not pass for a face.
    filters -= filters.mean(axis=(2, 3), keepdims=True)
    lengths = np.sqrt(np.square(filters).sum(axis=(1, 2, 3), keepdims=True))
    return np.array(filters / lengths, np.float16)


def codes(face: Face) -> Array:
    return typical.signs(face.canvas(typical.BAND), seed=1)


def build() -> dict[str, Array]:
    slopes = average_slopes()
    strangers = [
        templates_of([framed(head, light) for light in LIGHTS], slopes)
        for head in HEADS[:ENOUGH_OTHERS]
    ]
    contrasts = [codes_of(framed(head, LIGHTS[0])).texture[CONTRAST] for head in HEADS]
    return {
        "slopes": slopes,
        "strangers": np.stack(strangers),
        "typical": typical_filters(),
        "contrast": np.mean(contrasts, axis=0),
    }


if __name__ == "__main__":
    Path(str(reference.FILE)).write_bytes(pack(build()))
