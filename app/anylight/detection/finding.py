"""From a picture to the faces in it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from anylight.detection import classical, learned, typical
from anylight.detection.alignment import chip_of, crop_at, spin_of, yaw
from anylight.detection.detections import Detection, TooManyFaces
from anylight.detection.face import Face, Framing
from anylight.detection.sweeping import finest_level, glance, sideways_leads, upright_leads
from anylight.detection.tight import A_PART, FILLS, outdoes, tight_crop
from anylight.detection.typical import LIKELY, SURE, Judged
from anylight.imaging.picture import Box, Picture
from anylight.matching.transforms import ASPECT
from anylight.networks.loading import Networks
from anylight.networks.yunet import Hit

MAX_FACES = 100
_MOST_DOUBTFUL = 3


def find_faces(
    picture: Picture,
    framing: Framing,
    networks: Networks | None,
    *,
    enrolling: bool = False,
    limit: int = MAX_FACES,
) -> list[Detection]:
    """Faces and doubtful detections, largest first. A constant picture has none.

    When `enrolling`, a wrong crop would last. So there are no short cuts and no guesses.
    """
    if picture.pixels.min() == picture.pixels.max():
        return []
    if framing is Framing.WHOLE:
        return [whole(picture) if enrolling else Detection(Face.whole(picture))]
    if networks:
        found = _by_yunet(picture, networks, enrolling, limit)
    else:
        found = _by_cascade(picture, enrolling, limit)
    if sum(not one.doubtful for one in found) > limit:
        raise TooManyFaces(limit)
    return [one for one in found if not (enrolling and one.doubtful)]


def whole(picture: Picture) -> Detection:
    """A picture as its own subject, for enrolment."""
    tight = tight_crop(picture)
    if tight and tight.faceness >= LIKELY:
        return Detection(tight.face)
    found: list[Judged] = []
    with suppress(TooManyFaces):
        found = classical.sweep(picture, MAX_FACES)
    largest = max((face.box for face, _ in found), key=lambda box: box.area, default=None)
    return Detection(Face.whole(picture), face_within=largest)


def dominant_face(found: Sequence[Detection]) -> Detection | None:
    """The face that a picture is clearly of: at least twice the area of any other."""
    if len(found) == 1 or (found and found[0].face.box.area >= 2 * found[1].face.box.area):
        return found[0]
    return None


def central_face(found: Sequence[Detection], width: int, height: int) -> Detection | None:
    """The face in the very middle of a picture, if no other is much larger."""
    middle = Box(width // 2, height // 2, 1, 1)
    there = (one for one in found if one.face.box.overlaps(middle))
    return next((one for one in there if 2 * one.face.box.area > found[0].face.box.area), None)


def _by_cascade(picture: Picture, enrolling: bool, limit: int) -> list[Detection]:
    tight = tight_crop(picture)
    if tight and not enrolling and tight.faceness >= SURE:
        return [Detection(tight.face)]
    found = classical.sweep(picture, limit)
    if tight and tight.faceness >= LIKELY and not any(outdoes(one, tight) for one in found):
        return [Detection(tight.face)]
    guesses = [] if found or enrolling else classical.guess(picture)
    faces = _largest_first([Detection(face) for face, _ in found])
    lone = tight.faceness if tight and not faces else 0.0
    crops = [Detection(tight.face, doubtful=True, tight_faceness=lone)] if tight else []
    return crops + [Detection(face, doubtful=True) for face in guesses] + faces


def _by_yunet(picture: Picture, networks: Networks, enrolling: bool, limit: int) -> list[Detection]:
    tight, sideways = tight_crop(picture, hasty=True), None
    if tight and tight.faceness >= SURE:
        # Only a face that is a part of it can outdo it.
        seen = glance(picture, networks.close_up)
        leads = [lead for lead in seen if _share(lead, picture) < FILLS]
    else:
        finest = finest_level(picture)
        leads = upright_leads(picture, finest, networks.upright)
        sideways = partial(sideways_leads, picture, finest, networks.sideways)
        plain = leads and leads[0].score >= learned.SURE and _share(leads[0], picture) < A_PART
        tight = None if plain else tight or tight_crop(picture)
    likely_tight = tight is not None and tight.faceness >= LIKELY
    located = learned.locate(
        picture, leads, None if likely_tight else sideways, networks.close_up, limit
    )
    sure = [one for one in located if one.score >= learned.LIKELY]
    unsure = [] if enrolling else located[len(sure) :][:_MOST_DOUBTFUL]
    if tight is None or (sure and (not likely_tight or _outdone(tight, sure, picture))):
        return _largest_first([_detection(picture, one) for one in sure + unsure])
    chip = chip_of(picture, np.diag([*picture.pixels.shape[::-1], 1.0]))
    # Enrolment refuses clutter by its embedding.
    if likely_tight and (enrolling or located or tight.faceness >= SURE):
        return [Detection(tight.face, chip, tight_faceness=tight.faceness)]
    crop = Detection(tight.face, chip, doubtful=True, tight_faceness=tight.faceness)
    return [crop, *(_detection(picture, one) for one in unsure)]


def _share(face: Hit, picture: Picture) -> float:
    """Of the picture that its aligned crop takes up."""
    return float(abs(spin_of(face.landmarks)) ** 2 / ASPECT / picture.pixels.size)


def _outdone(tight: Judged, faces: list[Hit], picture: Picture) -> bool:
    crops = ((Face.cut(picture, crop_at(one.landmarks, one.size)), one.score) for one in faces)
    return any(
        outdoes(typical.judged(face, reach=2), tight, certain=score >= learned.SURE)
        for face, score in crops
    )


def _detection(picture: Picture, found: Hit) -> Detection:
    crop = crop_at(found.landmarks, found.size)
    doubtful = found.score < learned.LIKELY
    return Detection(
        Face.cut(picture, crop),
        chip_of(picture, crop),
        yaw(found.landmarks),
        doubtful,
        score=found.score,
    )


def _largest_first(found: list[Detection]) -> list[Detection]:
    return sorted(found, key=lambda one: -one.face.box.area)
