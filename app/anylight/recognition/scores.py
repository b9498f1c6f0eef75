"""One face scored against a gallery, by each cue."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from anylight.arrays import Floats
from anylight.detection.face import Face
from anylight.recognition import embedding_cue
from anylight.recognition.comparison import Comparison
from anylight.recognition.cosines import Cosines
from anylight.recognition.features import Features
from anylight.recognition.gallery import Gallery
from anylight.recognition.searching import search

_FEWEST_CHANCES = 16
"""A small gallery cannot reveal what strangers have in common with its people, so it is held to
the threshold of this many."""


@dataclass(eq=False)
class Remembered:
    """Figures for each person. Ranking and deciding ask for the same few, so they are kept."""

    _known: dict[str, Floats] = field(default_factory=dict)

    def of(self, keys: Sequence[str], work: Callable[[Sequence[str]], Floats]) -> Floats:
        if missing := [key for key in keys if key not in self._known]:
            self._known.update(zip(missing, work(missing), strict=True))
        return np.array([self._known[key] for key in keys])


@dataclass(frozen=True, eq=False)
class Scores:
    features: Features
    gallery: Gallery
    cosines: Cosines | None
    """None without an embedding."""
    relit: Callable[[], Comparison]
    """It searches at the first call, which the embedding often makes needless."""
    chances: int
    """How many tries a stranger is taken to have."""
    fused: Remembered = field(default_factory=Remembered, init=False)
    _embedding_z: Remembered = field(default_factory=Remembered, init=False)

    def nearest(self, count: int) -> list[str]:
        """By cosine, best first."""
        return self.cosines.nearest(count) if self.cosines else []

    def by_embedding(self, keys: Sequence[str]) -> Floats:
        """Z-scores, for a face that has an embedding."""
        assert self.cosines
        work = partial(embedding_cue.z_scores, self.features, self.gallery, self.cosines)
        return self._embedding_z.of(keys, work)


def score(features: Features, gallery: Gallery, chances: int | None = None) -> Scores:
    """Needs a gallery that is not empty."""
    embedding = features.embedding
    cosines = None if embedding is None else Cosines.between(embedding, gallery.embeddings)
    relit = cache(partial(search, features, gallery, cosines))
    return Scores(features, gallery, cosines, relit, chances or max(len(gallery), _FEWEST_CHANCES))


def register(scores: Scores, key: str | None = None) -> Face:
    """The face laid exactly on a person, by default on whoever `relit` finds that it fits best."""
    relit = scores.relit()
    key = key or relit.best
    return relit.including(key).registered(key)
