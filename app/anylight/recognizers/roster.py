"""The people of one collection, as an immutable snapshot."""

from collections.abc import Iterable, Iterator, Mapping

from anylight.imaging.face import Framing
from anylight.recognizers.person import PersonModel


class Roster(Mapping[str, PersonModel]):
    """Models by key. A key is any text that stays with a person."""

    def __init__(self, framing: Framing) -> None:
        self.framing = framing
        self._people: dict[str, PersonModel] = {}

    def updated(self, changed: Mapping[str, PersonModel], removed: Iterable[str] = ()) -> "Roster":
        """A new roster. This one stays as it is, for the requests that are reading it."""
        roster = Roster(self.framing)
        roster._people = self._people | dict(changed)
        for key in removed:
            roster._people.pop(key, None)
        return roster

    def __getitem__(self, key: str) -> PersonModel:
        return self._people[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._people)

    def __len__(self) -> int:
        return len(self._people)
