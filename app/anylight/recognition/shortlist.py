"""Narrowing a gallery to the clusters that deserve a close look."""

from dataclasses import dataclass

import numpy as np

from anylight.arrays import Floats
from anylight.matching.codes import COARSE
from anylight.matching.fitting import Codes
from anylight.matching.search import TRANSFORMS, search, transformed
from anylight.recognition.clustering import MAX_CLUSTERS
from anylight.recognition.gallery import Cluster, Gallery

_FINALISTS = 20


@dataclass(frozen=True, eq=False)
class Effort:
    """Everybody is scanned at a few transforms, and the likeliest are searched at all."""

    reach: int
    """How many pixels each way the scan goes, besides around what suits the cohort."""
    searched: int
    share: float
    """A large gallery has this share of its clusters searched, if that is more."""

    def covers(self, gallery: Gallery) -> bool:
        return gallery.cluster_count <= self.searched


QUICK, THOROUGH = Effort(1, 48, 0), Effort(4, 300, 0.1)


def shortlist(
    codes: Codes, gallery: Gallery, cohort: list[Cluster], effort: Effort, at_least: int
) -> tuple[list[Cluster], Floats]:
    """The cohort and then the best of the rest, with the transform of each."""
    finalists = max(
        _FINALISTS, at_least * min(MAX_CLUSTERS, 1 + gallery.cluster_count - len(gallery))
    )
    searched = max(effort.searched, int(effort.share * gallery.cluster_count), finalists)
    if gallery.cluster_count <= searched:
        rest = list(gallery.clusters())
    else:
        agreed = TRANSFORMS[search(codes.coarse, gallery.plain(cohort)).sum(axis=0).argmax()]
        transforms = np.vstack([agreed + _shifts(1), _shifts(effort.reach)])
        rest = gallery.likeliest(transformed(codes.coarse, transforms), searched)
    clusters = list(dict.fromkeys(cohort + rest))
    transforms, fits = codes.transforms(gallery.plain(clusters))
    fits[: len(cohort)] = np.inf
    kept = np.sort(np.argsort(-fits, kind="stable")[: len(cohort) + finalists])
    return [clusters[n] for n in kept], transforms[kept]


def _shifts(reach: int) -> Floats:
    steps = np.arange(-reach, reach + 1) / COARSE.side
    return np.array([(down, across, 0, 0) for down in steps for across in steps])
