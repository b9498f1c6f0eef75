"""One face's embedding set against everybody's."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anylight.arrays import Floats
from anylight.recognition.gallery import Embeddings

LEADERS = 5
"""So many of the nearest are always looked at."""


@dataclass(frozen=True, eq=False)
class Cosines:
    enrolled: Embeddings
    values: Floats

    @classmethod
    def between(cls, embedding: Floats, enrolled: Embeddings) -> Cosines:
        return cls(enrolled, enrolled.directions @ embedding)

    def of(self, keys: Sequence[str]) -> Floats:
        return self.values[[self.enrolled.rows[key] for key in keys]]

    def nearest(self, count: int) -> list[str]:
        """Best first."""
        return self._leaders[:count] if count <= LEADERS else self._ranked(count)

    @cached_property
    def _leaders(self) -> list[str]:
        return self._ranked(LEADERS)

    def _ranked(self, count: int) -> list[str]:
        count = min(count, len(self.values))
        rows = np.sort(np.argpartition(-self.values, count - 1)[:count])
        rows = rows[np.argsort(-self.values[rows], kind="stable")]
        return [self.enrolled.keys[row] for row in rows.tolist()]
