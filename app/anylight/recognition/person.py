"""Everything learnt from one person's images. It depends on nobody else's."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anylight.arrays import Array, Floats, Mask, pack, unpack
from anylight.detection.face import Face, Framing
from anylight.detection.tight import crop_faceness
from anylight.detection.typical import LIKELY
from anylight.matching.codes import CELLS
from anylight.matching.overlays import patterned
from anylight.matching.reference import reference
from anylight.matching.texture import anomalies
from anylight.recognition.clustering import cluster_images
from anylight.recognition.coding import codes_of, templates_of
from anylight.recognition.features import Features
from anylight.recognition.flaws import flaws
from anylight.recognition.lighting import LightModel, learn_light
from anylight.recognition.likeness import alike
from anylight.recognition.quality import Quality

_ARRAYS = ("clusters", "textures", "face_cells", "embedding", "quality", "warps", "odd", "used")


@dataclass(frozen=True, eq=False)
class PersonModel:
    """`warps`, `odd` and `used` are those of `Clustering`, with images in order of fingerprint."""

    light: LightModel
    clusters: Array
    """The relit templates of each appearance cluster: (clusters, bands, lights, 2, CELLS)."""
    textures: Floats
    """Of each cluster: (clusters, 6, CELLS)."""
    face_cells: Floats
    """Where the images show a face that is only a part of them, or else zeros."""
    embedding: Floats
    """The mean of the images' embeddings, so shorter where they differ. Empty if they have none."""
    quality: Floats
    """The images' mean `Quality`."""
    warps: Floats
    odd: Mask
    used: Mask
    facelike: bool
    """False for an object, and for a picture in which the face is only a part."""

    @cached_property
    def fingerprint(self) -> bytes:
        """Orders people by content, so that nothing depends on the order of enrolment."""
        return hashlib.sha256(self.clusters[0, 0, 0]).digest()

    @cached_property
    def flaws(self) -> Floats:
        """Needs an embedding."""
        direction = self.embedding / np.linalg.norm(self.embedding)
        return flaws(Quality(*self.quality.tolist()), direction, self.textures)

    def aligned_images(self, images: Sequence[Features]) -> Floats:
        """The (n, SIDE²) vectors that the model was learnt from, given the same images."""
        faces = [images[n].face for n in _order(images)]
        return _vectors(_aligned(faces, self.warps), self.used)

    def aligned_faces(self, images: Sequence[Features]) -> dict[int, Face]:
        """Each of those images on the person's one crop, by position, in the order of `used`."""
        order = _order(images)
        return dict(zip(order, _aligned([images[n].face for n in order], self.warps), strict=True))

    def odd_ones(self, images: Sequence[Features]) -> list[int]:
        """Positions, among the images it was learnt from, of those unlike the person's others."""
        return sorted(n for n, odd in zip(_order(images), self.odd, strict=True) if odd)

    def to_bytes(self) -> bytes:
        own = {name: getattr(self, name) for name in _ARRAYS}
        return pack(self.light.to_arrays() | own | {"facelike": np.array(self.facelike)})

    @classmethod
    def from_bytes(cls, data: bytes) -> PersonModel:
        arrays = unpack(data)
        own = {name: arrays[name] for name in _ARRAYS}
        return cls(LightModel.from_arrays(arrays), facelike=bool(arrays["facelike"]), **own)


def learn_person(images: Sequence[Features], framing: Framing) -> PersonModel:
    """Learn from one image or more, in any order."""
    images = [images[n] for n in _order(images)]
    faces = [image.face for image in images]
    embeddings = np.array(
        [() if one.embedding is None else one.embedding for one in images], np.float32
    )
    found = cluster_images(
        faces, alike(embeddings, embeddings) if embeddings.size else np.eye(len(faces), dtype=bool)
    )
    aligned = _aligned(faces, found.warps)
    within = [image.face_cells for image in images if image.face_cells is not None]
    slopes = reference().slopes
    return PersonModel(
        light=learn_light(_vectors(aligned, found.used)),
        clusters=np.stack(
            [templates_of([aligned[n] for n in own], slopes) for own in found.clusters]
        ),
        textures=np.stack([_texture([aligned[n] for n in own]) for own in found.clusters]),
        face_cells=np.mean(within or [np.zeros(CELLS)], axis=0).astype(np.float16),
        embedding=embeddings[found.used].mean(axis=0),
        quality=np.array([image.quality for image in images])[found.used].mean(axis=0),
        warps=found.warps,
        odd=found.odd,
        used=found.used,
        facelike=framing is Framing.FACE or any(crop_faceness(face) >= LIKELY for face in aligned),
    )


def _texture(faces: Sequence[Face]) -> Floats:
    """Of the one that is least like a bare face: a mean would hide what only that one shows."""
    textures = np.array([codes_of(face).texture for face in faces])
    strangeness = anomalies(textures, reference().contrast).sum(axis=1).mean(axis=1)
    strangest = (strangeness + [patterned(one) for one in textures]).argmax()
    return np.asarray(textures[strangest], np.float16)


def _order(images: Sequence[Features]) -> list[int]:
    return sorted(range(len(images)), key=lambda n: images[n].face.fingerprint)


def _aligned(faces: Sequence[Face], warps: Floats) -> list[Face]:
    return [face.moved(warp) for face, warp in zip(faces, warps, strict=True)]


def _vectors(faces: Sequence[Face], used: Mask) -> Floats:
    return np.stack([faces[n].vector() for n in np.flatnonzero(used).tolist()])
