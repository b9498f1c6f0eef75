"""One face scored against a gallery, by each cue."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anylight.arrays import Floats
from anylight.detection.face import Face
from anylight.matching.transforms import distance
from anylight.recognition.comparison import Comparison, compare
from anylight.recognition.features import Features
from anylight.recognition.gallery import Gallery
from anylight.recognition.likeness import rendered
from anylight.recognition.shortlist import QUICK

_SETTLED = 0.9999
_PLAIN_COSINE = 0.6
_SEES_WELL = 9
"""From this length of the embedding, the nearest by cosine are shortlist enough."""
_FAR_OFF = 0.025
"""Of the crop's size."""
_CONTENDERS = 3
_FEWEST_CHANCES = 16
"""A small gallery cannot reveal what strangers have in common with its people, so it is held to
the threshold of this many."""


@dataclass(frozen=True, eq=False)
class Scores:
    features: Features
    relit: Comparison
    chances: int
    """How many tries a stranger is taken to have."""
    cosines: Floats | None = None
    """With everybody, in the order of `Gallery.embeddings`. None without an embedding."""

    def cosines_of(self, keys: Sequence[str]) -> Floats:
        assert self.cosines is not None
        rows = self.relit.gallery.embeddings.rows
        return self.cosines[[rows[key] for key in keys]]

    def nearest(self, count: int) -> list[str]:
        """By cosine, best first."""
        return _nearest(self.cosines, self.relit.gallery, count)

    def contenders(self) -> list[str]:
        """The few whom either cue puts first."""
        return list(
            dict.fromkeys([*list(self.relit.rows)[:_CONTENDERS], *self.nearest(_CONTENDERS)])
        )


def score(features: Features, gallery: Gallery) -> Scores:
    """Needs a gallery that is not empty.

    A face that is not settled at once gets two more tries. The quick shortlist may have missed its
    person. And the search moves whole cells by whole pixels, which blurs a turned face, so it is
    laid exactly on its best candidate and compared once more.
    """
    cosines = (
        None if features.embedding is None else gallery.embeddings.directions @ features.embedding
    )
    nearest = _nearest(cosines, gallery, _CONTENDERS)
    relit = compare(features.face, gallery).including(*nearest)
    if not (_settled(relit) or QUICK.covers(gallery) or features.quality.length >= _SEES_WELL):
        relit = relit.thoroughly().including(*nearest)
    plain = _is_plain(features, cosines)
    # Shadow can throw YuNet's landmarks further off than one search reaches.
    for _ in range(0 if plain else 1 if cosines is None else 2):
        if _settled(relit) or (moved := relit.registered(relit.best)) is relit.face:
            break
        relit = relit.again(moved)
        if distance(relit.transforms[relit.rows[relit.best]]) < _FAR_OFF:
            break
    return Scores(features, relit, max(len(gallery), _FEWEST_CHANCES), cosines)


def register(scores: Scores, key: str | None = None) -> Face:
    """The face laid exactly on a person, by default on whoever `relit` finds that it fits best."""
    key = key or scores.relit.best
    return scores.relit.including(key).registered(key)


def _is_plain(features: Features, cosines: Floats | None) -> bool:
    """Whether the embedding alone picks out one person. Among rendered heads it never does."""
    if features.embedding is None or cosines is None or rendered(features.embedding):
        return False
    return bool((cosines >= _PLAIN_COSINE).sum() == 1)


def _settled(relit: Comparison) -> bool:
    return relit.confidence(relit.best) >= _SETTLED


def _nearest(cosines: Floats | None, gallery: Gallery, count: int) -> list[str]:
    if cosines is None:
        return []
    count = min(count, len(cosines))
    rows = np.sort(np.argpartition(-cosines, count - 1)[:count])
    return [gallery.embeddings.keys[row] for row in rows[np.argsort(-cosines[rows], kind="stable")]]
