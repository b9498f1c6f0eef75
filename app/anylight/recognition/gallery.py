"""The people of one collection, as an immutable snapshot."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from anylight.arrays import Array, Floats
from anylight.detection.face import Framing
from anylight.matching.codes import CELLS
from anylight.matching.scanning import scan, sketches
from anylight.recognition.person import PersonModel

Cluster = tuple[str, int]
"""A person's key, and the number of one of their clusters."""

_SHELVES = 32


@dataclass(frozen=True, eq=False)
class _Shelf:
    """Some people's clusters side by side, for scanning. A change rebuilds one shelf, not all."""

    clusters: list[Cluster]
    sketches: Array
    keys: list[str]
    directions: Floats
    """Each person's embedding at a length of 1, if they have any."""

    @classmethod
    def of(cls, people: Mapping[str, PersonModel]) -> _Shelf:
        keys = sorted(people, key=lambda key: people[key].fingerprint)
        templates = [
            np.empty((0, 2, CELLS), np.uint64),
            *(people[k].clusters[:, 0, 0] for k in keys),
        ]
        clusters = [(key, n) for key in keys for n in range(len(people[key].clusters))]
        means = np.array([people[key].embedding for key in keys])
        directions = means / np.linalg.norm(means, axis=-1, keepdims=True)
        return cls(clusters, sketches(np.concatenate(templates)), keys, directions)


@dataclass(frozen=True, eq=False)
class Embeddings:
    """Everybody's embedding, at a length of 1."""

    keys: list[str]
    directions: Floats

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))


class Gallery(Mapping[str, PersonModel]):
    """Models by key. A key is any text that stays with a person."""

    def __init__(self, framing: Framing) -> None:
        self.framing = framing
        self.cluster_count = 0
        self._people: dict[str, PersonModel] = {}
        self._shelves = [_Shelf.of({})] * _SHELVES

    def updated(self, changed: Mapping[str, PersonModel], removed: Iterable[str] = ()) -> Gallery:
        """A new gallery. This one stays as it is, for the requests that are reading it."""
        gallery, removed = Gallery(self.framing), set(removed)
        people = gallery._people = self._people.copy()
        touched: dict[int, dict[str, PersonModel]] = defaultdict(dict)
        for key in (removed | changed.keys()) & people.keys():
            touched[_shelf_of(people.pop(key))] = {}
        for key in changed.keys() - removed:
            touched[_shelf_of(changed[key])][key] = changed[key]
        gallery._shelves = self._shelves.copy()
        for place, added in touched.items():
            staying = {key: people[key] for key in self._shelves[place].keys if key in people}
            gallery._shelves[place] = _Shelf.of(staying | added)
        for added in touched.values():
            people.update(added)
        gallery.cluster_count = sum(len(shelf.clusters) for shelf in gallery._shelves)
        return gallery

    @cached_property
    def embeddings(self) -> Embeddings:
        """Needs people who were enrolled with the networks."""
        filled = [shelf for shelf in self._shelves if shelf.keys]
        keys = [*shelf.keys for shelf in filled]
        return Embeddings(keys, np.concatenate([shelf.directions for shelf in filled]))

    def only(self, key: str) -> Gallery:
        return Gallery(self.framing).updated({key: self[key]})

    def clusters(self) -> Iterator[Cluster]:
        """Every cluster, in an order that depends on content alone."""
        return (cluster for shelf in self._shelves for cluster in shelf.clusters)

    def clusters_of(self, keys: Iterable[str]) -> list[Cluster]:
        return [(key, n) for key in keys for n in range(len(self._people[key].clusters))]

    def sample(self, count: int) -> list[Cluster]:
        """The main clusters of up to `count` people, chosen with no regard to any probe."""
        return list(islice((cluster for cluster in self.clusters() if cluster[1] == 0), count))

    def templates(self, clusters: Iterable[Cluster]) -> Array:
        return np.array([self._people[key].clusters[n] for key, n in clusters])

    def plain(self, clusters: Iterable[Cluster]) -> Array:
        """`fitting.plain` of their templates, with no copy of the rest."""
        return np.array([self._people[key].clusters[n, 0, 0] for key, n in clusters])

    def likeliest(self, transformed: Array, count: int) -> list[Cluster]:
        """The `count` clusters that best fit any of a probe's `transformed` templates."""
        probe = sketches(transformed)
        fits = np.concatenate([scan(probe, shelf.sketches) for shelf in self._shelves])
        best = np.sort(np.argpartition(-fits, count - 1)[:count])
        starts = np.cumsum([0] + [len(shelf.clusters) for shelf in self._shelves])
        places = np.searchsorted(starts, best, side="right") - 1
        rows = zip(places.tolist(), (best - starts[places]).tolist(), strict=True)
        return [self._shelves[place].clusters[row] for place, row in rows]

    def __getitem__(self, key: str) -> PersonModel:
        return self._people[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._people)

    def __len__(self) -> int:
        return len(self._people)


def _shelf_of(person: PersonModel) -> int:
    return person.fingerprint[0] % _SHELVES
