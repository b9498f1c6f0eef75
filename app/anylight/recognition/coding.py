"""Faces in the form that `matching` compares."""

from collections.abc import Sequence

import numpy as np

from anylight.arrays import Array, Floats
from anylight.detection.face import Face
from anylight.matching.codes import BANDS
from anylight.matching.fitting import Codes, plain
from anylight.matching.reference import reference
from anylight.matching.relighting import relit_templates


def codes_of(face: Face) -> Codes:
    return Codes.of(face.canvas)


def templates_of(faces: Sequence[Face], generic_slopes: Floats) -> Array:
    """The relit templates of aligned faces of one person: (bands, lights, 2, CELLS)."""
    canvases = {band: np.stack([face.canvas(band) for face in faces]) for band in BANDS}
    return np.stack([relit_templates(canvases[band], generic_slopes, band) for band in BANDS])


def rendered_cells(codes: Codes) -> Floats:
    """How a probe's cells fit the rendered heads who are nobody: (heads, CELLS)."""
    templates = reference().strangers
    return codes.cells(templates, codes.transforms(plain(templates))[0])
