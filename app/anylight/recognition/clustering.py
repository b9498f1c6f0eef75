"""Sorting one person's images: which belong together, and how they lie on each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anylight.arrays import Array, Floats, Mask
from anylight.detection.face import Face
from anylight.matching.cohort import Cohort, confidence
from anylight.matching.fitting import Codes, plain
from anylight.matching.reference import reference
from anylight.matching.transforms import warp_of
from anylight.recognition.coding import codes_of, rendered_cells, templates_of

MAX_CLUSTERS = 4
_MAX_ANCHORS = 24
"""Every image is compared with at most this many, so that the work grows with their number."""
_SAME_PERSON = 0.6
_SAME_CLUSTER = 0.24
"""The agreement above chance at which two images differ by little more than their light."""


@dataclass(frozen=True, eq=False)
class Clustering:
    """Every array has a row for each image."""

    warps: Floats
    """What `Face.moved` needs to lay the image on the person's one crop."""
    odd: Mask
    """Unlike the person's other images."""
    used: Mask
    """Odd images are left out, unless there is no telling which are the right ones."""
    clusters: list[Array]
    """The images of each appearance cluster: a turn of the head, a smile, a pair of glasses."""


def cluster_images(faces: Sequence[Face], known_alike: Mask) -> Clustering:
    """`known_alike` (n, n) has the pairs that another cue takes for one person.

    The result depends on the order of `faces` only where two are equally good.
    """
    if len(faces) == 1:
        return Clustering(np.eye(3)[None], np.array([False]), np.array([True]), [np.array([0])])
    anchors = np.stack([templates_of([face], reference().slopes) for face in faces[:_MAX_ANCHORS]])
    codes = [codes_of(face) for face in faces]
    transforms = np.stack([own.transforms(plain(anchors))[0] for own in codes])
    cells = np.stack(
        [own.cells(anchors, transform) for own, transform in zip(codes, transforms, strict=True)]
    )

    def warp(image: int, anchor: int) -> Floats:
        return warp_of(codes[image].exact_transform(anchors[anchor], transforms[image, anchor]))

    odd, used = _odd_and_used(np.array(list(map(_matches, codes, cells, strict=True))), known_alike)
    likeness = cells.mean(axis=2) * used[:, None] * used[: len(anchors)]
    main = int(likeness.sum(axis=0).argmax())
    warps = np.stack([warp(image, main) for image in range(len(faces))])
    clusters = _clusters(likeness, used, main)
    for anchor, members in list(clusters.items())[1:]:
        for image in members[members != anchor]:
            warps[image] = warp(image, anchor) @ warps[anchor]
    return Clustering(warps, odd, used, list(clusters.values()))


def _matches(codes: Codes, cells: Floats) -> list[bool]:
    """Whether one image is likely the person of each anchor, judged on that one alone."""
    scores = Cohort.among(cells[:0], rendered_cells(codes)).score(cells)
    return [confidence(score, 1) >= _SAME_PERSON for score in scores]


def _odd_and_used(alike: Mask, known_alike: Mask) -> tuple[Mask, Mask]:
    """Chain images that match into groups. Those outside the one largest group are odd."""
    linked = np.eye(len(alike), dtype=bool) | known_alike
    linked[:, : alike.shape[1]] |= alike
    linked |= linked.T
    for _ in range(len(linked).bit_length()):
        linked = linked @ linked
    sizes = linked.sum(axis=1)
    largest = sizes == sizes.max()
    if largest.sum() > sizes.max():
        return np.ones_like(largest), largest
    return ~largest, largest


def _clusters(likeness: Floats, used: Mask, main: int) -> dict[int, Array]:
    """Members by anchor. After `main`, each anchor is the one that best stands for the rest."""
    clusters: dict[int, Array] = {}
    left, anchor = used.copy(), main
    while True:
        members = left & (likeness[:, anchor] >= _SAME_CLUSTER)
        members[anchor] = True
        clusters[anchor] = np.flatnonzero(members)
        left &= ~members
        eligible = np.flatnonzero(left[: likeness.shape[1]])
        if len(clusters) == MAX_CLUSTERS or not len(eligible):
            return clusters
        anchor = int(eligible[likeness[left][:, eligible].sum(axis=0).argmax()])
