"""The coefficients that `scripts/calibrate` fitted."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from anylight.arrays import Floats

FILE = files("anylight.recognition") / "calibration.json"

Terms = Mapping[str, Floats]
"""The inputs of a linear model, by name. Each has a value for every person."""


@dataclass(frozen=True, eq=False)
class Calibration:
    stranger_cosine: Mapping[str, float]
    own_features: Mapping[str, float]
    rendered_embedding: Floats
    """The direction in which SFace puts rendered heads, all of which it finds alike."""


@cache
def calibration() -> Calibration:
    fitted = json.loads(FILE.read_text("utf-8"))
    return Calibration(
        **fitted | {"rendered_embedding": np.array(fitted["rendered_embedding"], np.float32)}
    )


def linear(coefficients: Mapping[str, float], terms: Terms) -> Floats:
    return np.asarray(np.dot([coefficients[name] for name in terms], [*terms.values()]))
