"""One probe set against a roster: who fits, where, and how unusually well."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from anylight.arrays import Floats
from anylight.imaging.face import Face
from anylight.matching import evidence
from anylight.matching.fitting import Codes
from anylight.matching.poses import warp_of
from anylight.matching.reference import reference
from anylight.recognizers.coding import codes_of
from anylight.recognizers.roster import Roster, View
from anylight.recognizers.shortlist import shortlist

_COHORT = 20


@dataclass(frozen=True, eq=False)
class Comparison:
    """`poses` and `cells` have a row for each of `views`."""

    face: Face
    codes: Codes
    roster: Roster
    views: list[View]
    poses: Floats
    cells: Floats
    cohort: list[int]
    """The rows that show how well this probe fits just anybody."""
    rendered: Floats
    """Cells of as many rendered heads as the cohort lacks."""

    @cached_property
    def scores(self) -> Floats:
        return evidence.score(self.cells, evidence.usual(self.cells[self.cohort], self.rendered))

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each person's best row, best person first."""
        rows: dict[str, int] = {}
        for row in np.argsort(-self.scores, kind="stable").tolist():
            rows.setdefault(self.views[row][0], row)
        return rows

    @property
    def best(self) -> str:
        return next(iter(self.rows))

    def score(self, key: str) -> float:
        return float(self.scores[self.rows[key]])

    def confidence(self, key: str) -> float:
        """The chance that a stranger would fit nobody on the roster as well as `key` fits."""
        others = self.cells[[row for row in self.cohort if self.views[row][0] != key]]
        own = self.cells[self.rows[key]]
        return evidence.confidence(own, others, self.rendered, self.roster.view_count)

    def registered(self, key: str) -> Face:
        """The face laid on a person's frame: the same object, if it lies there already."""
        row = self.rows[key]
        looks = self.roster.looks([self.views[row]])[0]
        pose = self.codes.exact_pose(looks, self.poses[row])
        return self.face.moved(warp_of(pose)) if pose.any() else self.face

    def including(self, key: str) -> "Comparison":
        """With somebody whom the shortlist may have passed over."""
        own = [(key, n) for n in range(len(self.roster[key].views))]
        if not (missing := [view for view in own if view not in self.views]):
            return self
        looks = self.roster.looks(missing)
        poses = self.codes.poses(looks)[0]
        return replace(
            self,
            views=self.views + missing,
            poses=np.concatenate([self.poses, poses]),
            cells=np.concatenate([self.cells, self.codes.cells(looks, poses)]),
        )


def compare(face: Face, roster: Roster, at_least: int = 1) -> Comparison:
    """Compare with the likeliest people of a roster that is not empty: `at_least` so many."""
    codes, cohort = codes_of(face), roster.sample(_COHORT)
    views, looks, poses = shortlist(codes, roster, cohort, at_least)
    cells = codes.cells(looks, poses)
    rendered = _rendered(codes, evidence.ENOUGH_OTHERS + 1 - len(cohort), cells)
    return Comparison(face, codes, roster, views, poses, cells, list(range(len(cohort))), rendered)


def _rendered(codes: Codes, count: int, cells: Floats) -> Floats:
    if count <= 0:
        return cells[:0]
    looks = reference().strangers[:count]
    return codes.cells(looks, codes.poses(looks)[0])
