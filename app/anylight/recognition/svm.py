"""Linear SVMs on normalised images, one against one (Sato)."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from anylight.arrays import Floats, pack, unpack
from anylight.detection.face import Face
from anylight.photometry.eigenspace import learn_eigenspace
from anylight.photometry.normalising import centred, normalised
from anylight.photometry.one_against_one import OneAgainstOne, Progress, train_one_against_one
from anylight.photometry.residue import project_robustly
from anylight.recognition.cleaning import brightening
from anylight.recognition.gallery import Gallery
from anylight.recognition.ranking import Candidate, Explanation
from anylight.recognition.scores import Scores, register

MAX_PEOPLE = 2_000
"""Training time grows with the square of the people."""
MAX_IMAGES = 20_000
"""The model holds every image, 16 KB each, and a multiplier for each image and person."""
_TYPICAL_GREY = 100
"""The stored images have lost their brightness, so each is given this mean."""


class TooLargeForSvm(ValueError):
    pass


@dataclass(frozen=True, eq=False)
class Svm:
    """It knows the people it was trained on, and is of no use once they have changed."""

    keys: list[str]
    svms: OneAgainstOne

    def rank(self, scores: Scores, gallery: Gallery, top_k: int) -> list[Candidate]:  # noqa: ARG002
        return self.ranking(register(scores), top_k)

    def ranking(self, face: Face, top_k: int) -> list[Candidate]:
        votes = self.svms.scores(centred(face.vector()))
        best = np.argsort(-votes, kind="stable")[:top_k]
        return [Candidate(self.keys[place], float(votes[place])) for place in best]

    def explain(self, face: Face, gallery: Gallery, key: str) -> Explanation:  # noqa: ARG002
        """An SVM draws nothing, so this is the other paper's projection and noise."""
        image = face.sample()
        own = np.split(self.svms.images, self.svms.starts[1:])[self.keys.index(key)]
        space = learn_eigenspace(np.maximum(own + 1, 0) * _TYPICAL_GREY, image.shape)
        found, _ = project_robustly(normalised(image.ravel()), space, image.shape)
        projection = np.maximum(image.sum() * (1 - found.noise_rate) * found.image, 0)
        visible = brightening(projection) * projection
        return Explanation(visible.reshape(image.shape), found.noise.reshape(image.shape))

    def to_bytes(self) -> bytes:
        keys = np.frombuffer(json.dumps(self.keys).encode(), np.uint8)
        return pack({"keys": keys, **vars(self.svms)})

    @classmethod
    def from_bytes(cls, data: bytes) -> Svm:
        arrays = unpack(data)
        return cls(json.loads(arrays.pop("keys").tobytes()), OneAgainstOne(**arrays))


def train_svm(images: Mapping[str, Floats], progress: Progress | None = None) -> Svm:
    """Train on each person's aligned images, (n, SIDE²), for one person or more."""
    counts = {key: len(own) for key, own in images.items()}
    if len(counts) > MAX_PEOPLE or sum(counts.values()) > MAX_IMAGES:
        raise TooLargeForSvm(f"svm takes up to {MAX_PEOPLE:,} people and {MAX_IMAGES:,} images.")
    # Ordered by content, so that the order of enrolment plays no part.
    keys = sorted(images, key=lambda key: hashlib.sha256(images[key].tobytes()).digest())
    features = np.concatenate([centred(images[key]) for key in keys])
    return Svm(keys, train_one_against_one(features, [counts[key] for key in keys], progress))
