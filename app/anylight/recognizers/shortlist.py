"""Narrowing a roster to the views that deserve a close look."""

from dataclasses import dataclass

import numpy as np

from anylight.arrays import Floats
from anylight.matching.codes import COARSE
from anylight.matching.fitting import Codes
from anylight.matching.search import POSES, posed, search
from anylight.recognizers.roster import Roster, View
from anylight.recognizers.sorting import MAX_VIEWS

_FINALISTS = 20


@dataclass(frozen=True, eq=False)
class Effort:
    """Everybody is scanned at a few poses, and the likeliest are then searched at all of them."""

    reach: int
    """How many pixels each way the scan goes, besides the poses around what suits the cohort."""
    searched: int
    share: float
    """A large roster has this share of its views searched, if that is more."""

    def covers(self, roster: Roster) -> bool:
        return roster.view_count <= self.searched


QUICK, THOROUGH = Effort(1, 48, 0), Effort(4, 300, 0.1)


def shortlist(
    codes: Codes, roster: Roster, cohort: list[View], effort: Effort, at_least: int
) -> tuple[list[View], Floats]:
    """The cohort and then the best of the rest, with the pose of each."""
    finalists = max(_FINALISTS, at_least * min(MAX_VIEWS, 1 + roster.view_count - len(roster)))
    searched = max(effort.searched, int(effort.share * roster.view_count), finalists)
    if roster.view_count <= searched:
        rest = list(roster.views())
    else:
        agreed = POSES[search(codes.coarse, roster.plain(cohort)).sum(axis=0).argmax()]
        poses = np.vstack([agreed + _shifts(1), _shifts(effort.reach)])
        rest = roster.likeliest(posed(codes.coarse, poses), searched)
    views = list(dict.fromkeys(cohort + rest))
    poses, fits = codes.poses(roster.plain(views))
    fits[: len(cohort)] = np.inf
    kept = np.sort(np.argsort(-fits, kind="stable")[: len(cohort) + finalists])
    return [views[n] for n in kept], poses[kept]


def _shifts(reach: int) -> Floats:
    steps = np.arange(-reach, reach + 1) / COARSE.side
    return np.array([(down, across, 0, 0) for down in steps for across in steps])
