"""Write `anylight/matching/reference.bin` from rendered heads.

    python -m scripts.build_reference

Rendering them takes seconds, which a server should not spend at every start. Run this after a
change to the renderer or to the codes, and raise `RECIPE`.
"""

from pathlib import Path

import cv2
import numpy as np

from anylight.arrays import Array, pack
from anylight.imaging.face import Face
from anylight.imaging.picture import Picture
from anylight.matching import reference
from anylight.matching.codes import FINE, MARGIN
from anylight.matching.evidence import ENOUGH_OTHERS
from anylight.recognizers.coding import looks_of
from anylight.rendering import Camera, Head, Light, render_portrait
from anylight.rendering.camera import CROP_HEIGHT, CROP_LEFT, CROP_TOP, CROP_WIDTH
from anylight.rendering.clay import HEIGHT
from anylight.rendering.head import surface

# Seeds far from any that the demo, the tests or the benchmark use.
HEADS = [Head(7_000_000 + n) for n in range(48)]
LIGHTS = [Light(0, 0), Light(12, 0), Light(-12, 0), Light(0, 12), Light(0, -12)]
FRAME = np.array([[CROP_WIDTH, 0, CROP_LEFT], [0, CROP_HEIGHT, CROP_TOP], [0, 0, 1.0]])
STEEPEST = 0.4


def framed(portrait: Array) -> Face:
    return Face.cut(Picture.of(portrait), FRAME)


def build() -> dict[str, Array]:
    normals = np.mean([surface(head, 0, 0, HEIGHT).normals for head in HEADS], axis=0)
    margin_x, margin_y = round(MARGIN * CROP_WIDTH), round(MARGIN * CROP_HEIGHT)
    rows = slice(CROP_TOP - margin_y, CROP_TOP + CROP_HEIGHT + margin_y)
    columns = slice(CROP_LEFT - margin_x, CROP_LEFT + CROP_WIDTH + margin_x)
    size = (round(FINE.side * (1 + 2 * MARGIN)),) * 2
    slopes = np.array(
        [
            cv2.resize(slope[rows, columns], size, interpolation=cv2.INTER_AREA)
            for slope in normals[:2] / np.maximum(normals[2], STEEPEST)
        ],
        np.float16,
    )
    camera = Camera(noise=1)
    strangers = [
        looks_of([framed(render_portrait(head, light, camera)) for light in LIGHTS], slopes)
        for head in HEADS[:ENOUGH_OTHERS]
    ]
    return {"slopes": slopes, "strangers": np.stack(strangers)}


if __name__ == "__main__":
    Path(str(reference.FILE)).write_bytes(pack(build()))
