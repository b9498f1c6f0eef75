"""Everything learnt from one person's images. It depends on nobody else's."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anylight.arrays import Array, Floats, Mask, pack, unpack
from anylight.detection.face import Face, Framing
from anylight.detection.finding import crop_faceness
from anylight.detection.typical import LIKELY
from anylight.matching.reference import reference
from anylight.recognition.clustering import cluster_images
from anylight.recognition.coding import templates_of
from anylight.recognition.lighting import LightModel, learn_light

RECIPE = 1
"""Raise this when faces or models are derived differently: stored ones are then rebuilt."""


@dataclass(frozen=True, eq=False)
class PersonModel:
    """`warps`, `odd` and `used` are those of `Clustering`, with images in order of fingerprint."""

    light: LightModel
    clusters: Array
    """The relit templates of each cluster: (clusters, bands, lights, 2, CELLS)."""
    warps: Floats
    odd: Mask
    used: Mask
    facelike: bool
    """False for an object, and for a picture in which the face is only a part."""

    @cached_property
    def fingerprint(self) -> bytes:
        """Orders people by content, so that nothing depends on the order of enrolment."""
        return hashlib.sha256(self.clusters[0, 0, 0]).digest()

    def aligned_images(self, faces: Sequence[Face]) -> Floats:
        """The (n, SIDE²) images that the model was learnt from, given the same faces."""
        return _images(_aligned([faces[n] for n in _order(faces)], self.warps), self.used)

    def odd_ones(self, faces: Sequence[Face]) -> list[int]:
        """Positions, among the faces it was learnt from, of those unlike the person's others."""
        return sorted(n for n, odd in zip(_order(faces), self.odd, strict=True) if odd)

    def to_bytes(self) -> bytes:
        own = {"views": self.clusters, "warps": self.warps, "odd": self.odd, "used": self.used}
        return pack(self.light.to_arrays() | own | {"facelike": np.array(self.facelike)})

    @classmethod
    def from_bytes(cls, data: bytes) -> "PersonModel":
        arrays = unpack(data)
        own = {name: arrays[name] for name in ("warps", "odd", "used")} | {
            "clusters": arrays["views"]
        }
        return cls(LightModel.from_arrays(arrays), facelike=bool(arrays["facelike"]), **own)


def learn_person(faces: Sequence[Face], framing: Framing) -> PersonModel:
    """Learn from one face or more, in any order."""
    faces = [faces[n] for n in _order(faces)]
    found = cluster_images(faces)
    aligned = _aligned(faces, found.warps)
    clusters = [
        templates_of([aligned[n] for n in members], reference().slopes)
        for members in found.clusters
    ]
    light = learn_light(_images(aligned, found.used))
    facelike = framing is Framing.FACE or any(crop_faceness(face) >= LIKELY for face in aligned)
    return PersonModel(light, np.stack(clusters), found.warps, found.odd, found.used, facelike)


def _order(faces: Sequence[Face]) -> list[int]:
    return sorted(range(len(faces)), key=lambda n: faces[n].fingerprint)


def _aligned(faces: Sequence[Face], warps: Floats) -> list[Face]:
    return [face.moved(warp) for face, warp in zip(faces, warps, strict=True)]


def _images(faces: Sequence[Face], used: Mask) -> Floats:
    return np.stack([faces[n].vector() for n in np.flatnonzero(used).tolist()])
