"""The people of one collection, as an immutable snapshot."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from anylight.arrays import Array
from anylight.imaging.face import Framing
from anylight.matching.codes import CELLS
from anylight.matching.scanning import scan, sketches
from anylight.recognizers.person import PersonModel

View = tuple[str, int]
"""A person's key, and the number of one of their views."""

_SHELVES = 32


@dataclass(frozen=True, eq=False)
class _Shelf:
    """Some people's views side by side, for scanning. A change rebuilds one shelf, not all."""

    views: list[View]
    sketches: Array

    @classmethod
    def of(cls, people: Mapping[str, PersonModel]) -> "_Shelf":
        keys = sorted(people, key=lambda key: people[key].fingerprint)
        templates = [np.empty((0, 2, CELLS), np.uint64), *(people[k].views[:, 0, 0] for k in keys)]
        views = [(key, n) for key in keys for n in range(len(people[key].views))]
        return cls(views, sketches(np.concatenate(templates)))


class Roster(Mapping[str, PersonModel]):
    """Models by key. A key is any text that stays with a person."""

    def __init__(self, framing: Framing) -> None:
        self.framing = framing
        self.view_count = 0
        self._people: dict[str, PersonModel] = {}
        self._shelves = [_Shelf.of({})] * _SHELVES

    def updated(self, changed: Mapping[str, PersonModel], removed: Iterable[str] = ()) -> "Roster":
        """A new roster. This one stays as it is, for the requests that are reading it."""
        roster, removed = Roster(self.framing), set(removed)
        people = roster._people = self._people.copy()
        touched: dict[int, dict[str, PersonModel]] = defaultdict(dict)
        for key in (removed | changed.keys()) & people.keys():
            touched[_shelf_of(people.pop(key))] = {}
        for key in changed.keys() - removed:
            touched[_shelf_of(changed[key])][key] = changed[key]
        roster._shelves = self._shelves.copy()
        for place, added in touched.items():
            staying = {key: people[key] for key, _ in self._shelves[place].views if key in people}
            roster._shelves[place] = _Shelf.of(staying | added)
        for added in touched.values():
            people.update(added)
        roster.view_count = sum(len(shelf.views) for shelf in roster._shelves)
        return roster

    def views(self) -> Iterator[View]:
        """Every view, in an order that depends on content alone."""
        return (view for shelf in self._shelves for view in shelf.views)

    def sample(self, count: int) -> list[View]:
        """The main views of up to `count` people, chosen with no regard to any probe."""
        return list(islice((view for view in self.views() if view[1] == 0), count))

    def looks(self, views: Iterable[View]) -> Array:
        return np.array([self._people[key].views[n] for key, n in views])

    def plain(self, views: Iterable[View]) -> Array:
        """`fitting.plain` of their looks, with no copy of the rest."""
        return np.array([self._people[key].views[n, 0, 0] for key, n in views])

    def likeliest(self, posed: Array, count: int) -> list[View]:
        """The `count` views that best fit any of a probe's `posed` templates."""
        probe = sketches(posed)
        fits = np.concatenate([scan(probe, shelf.sketches) for shelf in self._shelves])
        best = np.sort(np.argpartition(-fits, count - 1)[:count])
        starts = np.cumsum([0] + [len(shelf.views) for shelf in self._shelves])
        places = np.searchsorted(starts, best, side="right") - 1
        rows = zip(places.tolist(), (best - starts[places]).tolist(), strict=True)
        return [self._shelves[place].views[row] for place, row in rows]

    def __getitem__(self, key: str) -> PersonModel:
        return self._people[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._people)

    def __len__(self) -> int:
        return len(self._people)


def _shelf_of(person: PersonModel) -> int:
    return person.fingerprint[0] % _SHELVES
