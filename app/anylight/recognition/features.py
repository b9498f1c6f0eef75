"""What is taken from one face, with no regard to who is enrolled."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anylight.arrays import Floats, pack, unpack
from anylight.detection.detections import Detection
from anylight.detection.face import Face
from anylight.matching.backdrop import coverage
from anylight.matching.fitting import Codes
from anylight.networks.loading import Networks
from anylight.recognition.coding import codes_of
from anylight.recognition.quality import Quality, assess


@dataclass(frozen=True, eq=False)
class Features:
    face: Face
    quality: Quality
    embedding: Floats | None
    """Of length 1. None without the networks, and under whole framing."""
    face_cells: Floats | None = None
    """Under whole framing: each cell's share of a face that is only a part of the picture."""

    @cached_property
    def codes(self) -> Codes:
        return codes_of(self.face)

    def to_bytes(self) -> bytes:
        """`Face.from_bytes` reads this too."""
        arrays = self.face.to_arrays() | {"quality": np.array(self.quality)}
        optional = {"embedding": self.embedding, "face_cells": self.face_cells}
        return pack(arrays | {name: one for name, one in optional.items() if one is not None})

    @classmethod
    def from_bytes(cls, data: bytes) -> Features:
        arrays = unpack(data)
        quality = Quality(*arrays["quality"].tolist())
        return cls(
            Face.from_bytes(data), quality, arrays.get("embedding"), arrays.get("face_cells")
        )


def extract(detection: Detection, networks: Networks | None) -> Features:
    if networks is None or detection.chip is None:
        return Features(detection.face, assess(detection, None), None, _face_cells(detection))
    embedding = networks.sface(detection.chip)
    return Features(
        detection.face, assess(detection, embedding), embedding / np.linalg.norm(embedding)
    )


def _face_cells(detection: Detection) -> Floats | None:
    if (face := detection.face_within) is None:
        return None
    width, height = detection.face.box.width, detection.face.box.height
    right, bottom = face.x + face.width, face.y + face.height
    return coverage(face.x / width, face.y / height, right / width, bottom / height)
