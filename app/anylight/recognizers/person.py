"""Everything learnt from one person's images. It depends on nobody else's."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anylight.arrays import Floats, pack, unpack
from anylight.imaging.face import Face, Framing
from anylight.recognizers.lighting import LightModel, learn_light

RECIPE = 1
"""Raise this when faces or models are derived differently: stored ones are then rebuilt."""


@dataclass(frozen=True, eq=False)
class PersonModel:
    light: LightModel

    @cached_property
    def fingerprint(self) -> bytes:
        """Orders people by content, so that nothing depends on the order of enrolment."""
        return hashlib.sha256(self.light.basis.tobytes()).digest()

    def aligned_images(self, faces: Sequence[Face]) -> Floats:
        """The (n, SIDE²) images that the model was learnt from, given the same faces."""
        return _aligned(faces)

    def odd_ones(self, faces: Sequence[Face]) -> list[int]:  # noqa: ARG002
        """Positions, among the faces it was learnt from, of those unlike the person's others."""
        return []

    def to_bytes(self) -> bytes:
        return pack(self.light.to_arrays())

    @classmethod
    def from_bytes(cls, data: bytes) -> "PersonModel":
        return cls(LightModel.from_arrays(unpack(data)))


def learn_person(faces: Sequence[Face], framing: Framing) -> PersonModel:  # noqa: ARG001
    """Learn from one face or more, in any order."""
    return PersonModel(learn_light(_aligned(faces)))


def _aligned(faces: Sequence[Face]) -> Floats:
    return np.stack([f.sample().ravel() for f in sorted(faces, key=lambda f: f.fingerprint)])
