"""One probe set against a gallery: who fits, where, and how unusually well."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from anylight.arrays import Floats
from anylight.detection.face import Face
from anylight.matching.cohort import ENOUGH_OTHERS, Cohort, confidence, substance
from anylight.matching.fitting import Codes
from anylight.matching.transforms import warp_of
from anylight.recognition.coding import codes_of, rendered_cells
from anylight.recognition.features import Features
from anylight.recognition.gallery import Cluster, Gallery
from anylight.recognition.shortlist import QUICK, THOROUGH, shortlist

_COHORT = 20
_MOST_SUSPECTS = 3
SMALLEST_COHORT = ENOUGH_OTHERS + _MOST_SUSPECTS
"""With fewer, rendered heads are fitted too."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """`transforms` and `cells` have a row for each of `clusters`."""

    face: Face
    codes: Codes
    gallery: Gallery
    clusters: list[Cluster]
    transforms: Floats
    cells: Floats
    cohort_size: int
    """So many rows come first that were chosen with no regard to how their cells fit."""
    rendered: Floats
    """Cells of rendered heads, if the cohort is small."""
    suspects: tuple[str, ...] = ()
    """People who may be in the picture, and so say nothing of what is usual."""

    @cached_property
    def cohort(self) -> Cohort:
        """Among the cohort, less whoever fits best: that may be the person in the picture."""
        cohort = self.cells[: self.cohort_size]
        best = self.clusters[Cohort.among(cohort, self.rendered).score(self.cells).argmax()][0]
        others = [key not in (best, *self.suspects) for key, _ in self.clusters[: self.cohort_size]]
        return Cohort.among(cohort[others], self.rendered)

    @cached_property
    def scores(self) -> Floats:
        return self.cohort.score(self.cells)

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each person's best row, best person first."""
        rows: dict[str, int] = {}
        for row in np.argsort(-self.scores, kind="stable").tolist():
            rows.setdefault(self.clusters[row][0], row)
        return rows

    @property
    def best(self) -> str:
        return next(iter(self.rows))

    def score(self, key: str) -> float:
        return float(self.scores[self.rows[key]])

    def confidence(self, key: str) -> float:
        """The chance that a stranger would fit nobody in the gallery as well as `key` fits."""
        truly = substance(self.cells[self.rows[key]], self.gallery[key].facelike)
        return truly * confidence(self.score(key), self.gallery.cluster_count)

    def registered(self, key: str) -> Face:
        """The face laid on a person's crop: the same object, if it lies there already."""
        row = self.rows[key]
        templates = self.gallery.templates([self.clusters[row]])[0]
        transform = self.codes.exact_transform(templates, self.transforms[row])
        return self.face.moved(warp_of(transform)) if transform.any() else self.face

    def thoroughly(self, at_least: int = 1) -> Comparison:
        """The same face against a longer shortlist, of `at_least` so many people."""
        cohort = self.clusters[: self.cohort_size]
        clusters, transforms = shortlist(self.codes, self.gallery, cohort, THOROUGH, at_least)
        return _fitted(self.face, self.codes, self.gallery, clusters, transforms, self.cohort_size)

    def again(self, face: Face) -> Comparison:
        """The same clusters against another crop of the same face."""
        codes = codes_of(face)
        transforms = codes.transforms(self.gallery.plain(self.clusters))[0]
        return _fitted(face, codes, self.gallery, self.clusters, transforms, self.cohort_size)

    def suspecting(self, *keys: str) -> Comparison:
        return replace(self, suspects=keys)

    def including(self, *keys: str) -> Comparison:
        """With people whom the shortlist may have passed over."""
        own, present = self.gallery.clusters_of(keys), set(self.clusters)
        if not (missing := [cluster for cluster in own if cluster not in present]):
            return self
        templates = self.gallery.templates(missing)
        transforms = self.codes.transforms(self.gallery.plain(missing))[0]
        return replace(
            self,
            clusters=self.clusters + missing,
            transforms=np.concatenate([self.transforms, transforms]),
            cells=np.concatenate([self.cells, self.codes.cells(templates, transforms)]),
        )


def compare(features: Features, gallery: Gallery) -> Comparison:
    """A quick look at the likeliest people of a gallery that is not empty."""
    # A sample may lack everyone who resembles the probe, so a small gallery is taken whole.
    cohort = gallery.sample(len(gallery) if len(gallery) <= 2 * _COHORT else _COHORT)
    clusters, transforms = shortlist(features.codes, gallery, cohort, QUICK, at_least=1)
    return _fitted(features.face, features.codes, gallery, clusters, transforms, len(cohort))


def compare_with(features: Features, gallery: Gallery, keys: Sequence[str]) -> Comparison:
    """A look at some people alone, who are their own cohort."""
    cohort = [(key, 0) for key in keys]
    clusters = list(dict.fromkeys(cohort + gallery.clusters_of(keys[:_MOST_SUSPECTS])))
    transforms = features.codes.transforms(gallery.plain(clusters))[0]
    return _fitted(features.face, features.codes, gallery, clusters, transforms, len(cohort))


def _fitted(
    face: Face,
    codes: Codes,
    gallery: Gallery,
    clusters: list[Cluster],
    transforms: Floats,
    cohort: int,
) -> Comparison:
    cells = codes.cells(gallery.templates(clusters), transforms)
    rendered = cells[:0] if cohort >= SMALLEST_COHORT else rendered_cells(codes)
    return Comparison(face, codes, gallery, clusters, transforms, cells, cohort, rendered)
