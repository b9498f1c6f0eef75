"""Narrowing a roster to the views that deserve a close look."""

import numpy as np

from anylight.arrays import Array, Floats
from anylight.matching.codes import COARSE
from anylight.matching.fitting import Codes, plain
from anylight.matching.search import POSES, posed, search
from anylight.recognizers.roster import Roster, View
from anylight.recognizers.sorting import MAX_VIEWS

_SEARCHED = 96
_FINALISTS = 20
_NUDGES = np.array([(y, x, 0, 0) for y in (-1, 0, 1) for x in (-1, 0, 1)]) / COARSE.side


def shortlist(
    codes: Codes, roster: Roster, cohort: list[View], at_least: int
) -> tuple[list[View], Array, Floats]:
    """The cohort and then the best of the rest, with the looks and the pose of each."""
    finalists = max(_FINALISTS, at_least * min(MAX_VIEWS, 1 + roster.view_count - len(roster)))
    searched = max(_SEARCHED, finalists)
    if roster.view_count <= searched:
        rest = list(roster.views())
    else:
        agreed = POSES[search(codes.coarse, plain(roster.looks(cohort))).sum(axis=0).argmax()]
        poses = np.vstack([agreed + _NUDGES, np.zeros(4)])
        rest = roster.likeliest(posed(codes.coarse, poses), searched)
    views = list(dict.fromkeys(cohort + rest))
    looks = roster.looks(views)
    poses, fits = codes.poses(looks)
    fits[: len(cohort)] = np.inf
    kept = np.sort(np.argsort(-fits, kind="stable")[: len(cohort) + finalists])
    return [views[n] for n in kept], looks[kept], poses[kept]
