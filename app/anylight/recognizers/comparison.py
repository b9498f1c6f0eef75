"""One probe set against a roster: who fits, where, and how unusually well."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from anylight.arrays import Floats
from anylight.imaging.face import Face
from anylight.matching import evidence
from anylight.matching.evidence import Usual
from anylight.matching.fitting import Codes
from anylight.matching.poses import warp_of
from anylight.recognizers.coding import codes_of, rendered_cells
from anylight.recognizers.roster import Roster, View
from anylight.recognizers.shortlist import QUICK, THOROUGH, shortlist

_COHORT = 20
_MOST_SUSPECTS = 3


@dataclass(frozen=True, eq=False)
class Comparison:
    """`poses` and `cells` have a row for each of `views`."""

    face: Face
    codes: Codes
    roster: Roster
    views: list[View]
    poses: Floats
    cells: Floats
    cohort: int
    """So many rows come first that were chosen with no regard to the probe."""
    rendered: Floats
    """Cells of rendered heads, if the cohort is small."""
    suspects: tuple[str, ...] = ()
    """People who may be in the picture, and so say nothing of what is usual."""

    @cached_property
    def usual(self) -> Usual:
        """Among the cohort, less whoever fits best: that may be the person in the picture."""
        cohort = self.cells[: self.cohort]
        best = self.views[Usual.among(cohort, self.rendered).score(self.cells).argmax()][0]
        others = [key not in (best, *self.suspects) for key, _ in self.views[: self.cohort]]
        return Usual.among(cohort[others], self.rendered)

    @cached_property
    def scores(self) -> Floats:
        return self.usual.score(self.cells)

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
        substance = evidence.substance(self.cells[self.rows[key]], self.roster[key].facelike)
        return substance * evidence.confidence(self.score(key), self.roster.view_count)

    def registered(self, key: str) -> Face:
        """The face laid on a person's frame: the same object, if it lies there already."""
        row = self.rows[key]
        looks = self.roster.looks([self.views[row]])[0]
        pose = self.codes.exact_pose(looks, self.poses[row])
        return self.face.moved(warp_of(pose)) if pose.any() else self.face

    def thoroughly(self, at_least: int = 1) -> "Comparison":
        """The same face against a longer shortlist, of `at_least` so many people."""
        cohort = self.views[: self.cohort]
        views, poses = shortlist(self.codes, self.roster, cohort, THOROUGH, at_least)
        return _fitted(self.face, self.codes, self.roster, views, poses, self.cohort)

    def again(self, face: Face) -> "Comparison":
        """The same views against another frame of the same face."""
        codes = codes_of(face)
        poses = codes.poses(self.roster.plain(self.views))[0]
        return _fitted(face, codes, self.roster, self.views, poses, self.cohort)

    def suspecting(self, *keys: str) -> "Comparison":
        return replace(self, suspects=keys)

    def including(self, key: str) -> "Comparison":
        """With somebody whom the shortlist may have passed over."""
        own = [(key, n) for n in range(len(self.roster[key].views))]
        if not (missing := [view for view in own if view not in self.views]):
            return self
        looks = self.roster.looks(missing)
        poses = self.codes.poses(self.roster.plain(missing))[0]
        return replace(
            self,
            views=self.views + missing,
            poses=np.concatenate([self.poses, poses]),
            cells=np.concatenate([self.cells, self.codes.cells(looks, poses)]),
        )


def compare(face: Face, roster: Roster) -> Comparison:
    """A quick look at the likeliest people of a roster that is not empty."""
    # A sample may lack everyone who resembles the probe, so a roster that is small enough is whole.
    cohort = roster.sample(len(roster) if len(roster) <= 2 * _COHORT else _COHORT)
    codes = codes_of(face)
    views, poses = shortlist(codes, roster, cohort, QUICK, at_least=1)
    return _fitted(face, codes, roster, views, poses, len(cohort))


def _fitted(
    face: Face, codes: Codes, roster: Roster, views: list[View], poses: Floats, cohort: int
) -> Comparison:
    cells = codes.cells(roster.looks(views), poses)
    rendered = (
        cells[:0] if cohort - _MOST_SUSPECTS >= evidence.ENOUGH_OTHERS else rendered_cells(codes)
    )
    return Comparison(face, codes, roster, views, poses, cells, cohort, rendered)
