"""A folder of people, and the plain ways of splitting it into enrolment and probes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from random import Random

from anylight.arrays import Array
from anylight.evaluation.folders import read_people
from anylight.evaluation.trials import Shot, Trial, UnsuitableFolder
from anylight.imaging.picture import Picture
from anylight.paths import is_dir

Draw = Callable[[Shot, Random], Callable[[Picture], Array]]


@dataclass(frozen=True)
class Source:
    """A folder of people, and the choices that a protocol leaves open."""

    folder: Path
    people: int | None = None
    """Take only the first so many."""
    seed: int = 0
    covers: Path | None = None
    """A folder of JPEG or PNG photos that show no face, for `cover`."""
    enrol: int = 3
    """Images to enrol of each person, for `own`."""

    def read(self) -> dict[str, list[Shot]]:
        return dict(list(read_people(self.folder).items())[: self.people])

    def beside(self, name: str) -> Source:
        """Another public set, in the same parent folder."""
        folder = self.folder.resolve().parent / name
        if not is_dir(folder):
            raise UnsuitableFolder(f"This protocol needs the set '{name}' too, in {folder}.")
        return replace(self, folder=folder, people=None)

    def by_place(self, enrolled_of: Callable[[int], int]) -> Trial:
        people = self.read().values()
        return Trial.of(
            (shot for own in people for shot in own[: enrolled_of(len(own))]),
            (shot for own in people for shot in own[enrolled_of(len(own)) :]),
        )

    def by_name(self, word: str) -> Trial:
        shots = list(chain(*self.read().values()))
        return Trial.of(
            (shot for shot in shots if word in shot.path.name),
            (shot for shot in shots if word not in shot.path.name),
        )

    def altered(self, shots: Iterable[Shot], draw: Draw) -> list[Shot]:
        """Seeded by each file's name, so that a shot is the same whoever else takes part."""
        return [
            replace(shot, alteration=draw(shot, Random(f"{self.seed} {shot.path.stem}")))
            for shot in shots
        ]
