"""Face detection by YuNet: sweeps give leads, and an upright close-up confirms and places each."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from anylight.arrays import Array, Floats
from anylight.detection.alignment import crop_at
from anylight.detection.detections import TooManyFaces
from anylight.imaging.picture import Picture
from anylight.imaging.resampling import cut_out, exposed_for, reduced
from anylight.networks.yunet import Hit, YuNet

POSSIBLE, LIKELY, SURE = 0.55, 0.8, 0.905
"""Scores of a close-up."""

_LEAD = 0.25
_FINEST = 0.85
"""The scale of the finest sweep, at which a face 24 pixels wide is still seen well."""
_MOST_SWEPT = 2_000_000
_STEP = 4
_LARGEST_SEEN = 160
_SMALL_PICTURE = 96
_SIDEWAYS_SWEEP = 320
_CLOSE_UP, _FACE_IN_CLOSE_UP = 128, 72
_UPRIGHT = np.radians(2)
_UNDERSTATED = 2.5
"""YuNet's landmarks show only about a third of a head's tilt."""
_CLEARLY = 0.015
_OTHER_ROLLS = np.radians([35, -35, 90, -90, 180])
_FALSE_LEADS = 6
_CROWD = 1.5


@dataclass(frozen=True, eq=False)
class Located:
    """In the picture's pixels. `size` is the face's longer side."""

    score: float
    centre: Floats
    size: float
    landmarks: Floats

    @classmethod
    def of(cls, hit: Hit, to_picture: Floats) -> "Located":
        points = np.vstack([hit.centre, hit.landmarks]) @ to_picture[:2, :2].T + to_picture[:2, 2]
        size = hit.size.max() * np.hypot(*to_picture[:2, 0])
        return cls(hit.score, points[0], float(size), points[1:])

    @property
    def roll(self) -> float:
        crop = crop_at(self.landmarks)
        return float(np.arctan2(crop[1, 0], crop[0, 0]))

    def overlaps(self, other: "Located") -> bool:
        apart = np.hypot(*(self.centre - other.centre))
        return (
            bool(apart < 0.35 * max(self.size, other.size)) and 0.3 < self.size / other.size < 3.3
        )


def locate(picture: Picture, yunet: YuNet, limit: int, any_roll: bool = True) -> list[Located]:
    """Every face that is at least POSSIBLE, best first."""
    source = picture.pixels if picture.colour is None else picture.colour
    found = _confirmed(
        source, yunet, _upright_sweeps(source, picture.width, yunet), limit, any_roll
    )
    if any_roll and (not found or found[0].score < LIKELY):
        found += _confirmed(source, yunet, _sideways_sweeps(source, yunet), limit, any_roll)
    return _distinct(found)


def _upright_sweeps(source: Array, original_width: int, yunet: YuNet) -> Iterator[Located]:
    rows, columns = source.shape[:2]
    scale = max(columns / original_width / _FINEST, np.sqrt(rows * columns / _MOST_SWEPT))
    scale = min(scale, max(rows, columns) / _SMALL_PICTURE)
    while True:
        level = reduced(source, scale)
        yield from _sweep(level, source, yunet)
        if min(level.shape[:2]) <= _LARGEST_SEEN:
            return
        scale *= min(_STEP, min(level.shape[:2]) / _SMALL_PICTURE)


def _sideways_sweeps(source: Array, yunet: YuNet) -> Iterator[Located]:
    """For a file that lacks its EXIF turn. A close-up then finds the smaller faces' way up."""
    scale = max(
        max(source.shape[:2]) / _SIDEWAYS_SWEEP, min(source.shape[:2]) / _LARGEST_SEEN / 1.5
    )
    level = reduced(source, max(scale, 1 / _FINEST))
    for quarters in 1, 3, 2:
        yield from _sweep(level, source, yunet, quarters)


def _sweep(level: Array, source: Array, yunet: YuNet, quarters: int = 0) -> list[Located]:
    """Of a reduced copy, turned anticlockwise by so many quarters."""
    rows, columns = level.shape[:2]
    to_source = np.diag([source.shape[1] / columns, source.shape[0] / rows, 1])
    for _ in range(quarters):
        to_source = to_source @ [[0, -1, level.shape[1]], [1, 0, 0], [0, 0, 1]]
        level = cv2.rotate(level, cv2.ROTATE_90_COUNTERCLOCKWISE)
    # A face that fills its picture needs room around it.
    room = min(rows, columns) // 4 if min(rows, columns) <= _LARGEST_SEEN else 0
    shown = cv2.copyMakeBorder(exposed_for(level), room, room, room, room, cv2.BORDER_CONSTANT)
    to_source = to_source @ [[1, 0, -room], [0, 1, -room], [0, 0, 1]]
    return [Located.of(hit, to_source) for hit in yunet(shown, _LEAD)]


def _confirmed(
    source: Array, yunet: YuNet, swept: Iterator[Located], limit: int, any_roll: bool
) -> list[Located]:
    """The best leads come first, so after a run of false ones the rest are given up."""
    leads = _distinct(list(swept), most=round(_CROWD * limit) + _FALSE_LEADS)
    if sum(lead.score >= LIKELY for lead in leads) > _CROWD * limit:
        raise TooManyFaces(limit)
    found, misses = [], 0
    for lead in leads:
        if misses >= _FALSE_LEADS and lead.score < POSSIBLE:
            break
        one = _upright(source, yunet, lead, any_roll)
        misses = 0 if _score(one) >= LIKELY else misses + 1
        found += [one] if one and one.score >= POSSIBLE else []
    return _distinct(found)


def _upright(source: Array, yunet: YuNet, lead: Located, any_roll: bool) -> Located | None:
    """YuNet accepts a face at almost any roll, but places it well only when it is near upright."""
    first = roll = lead.roll
    best = _close_up(source, yunet, lead, roll)
    if any_roll and _score(best) < SURE and max(lead.score, _score(best)) >= POSSIBLE:
        for other in first + _OTHER_ROLLS:
            turned = _close_up(source, yunet, best or lead, other)
            if _score(turned) > max(LIKELY, _score(best) + _CLEARLY):
                best, roll = turned, other
    for _ in range(3):
        if best is None or abs(tilt := np.angle(np.exp(1j * (best.roll - roll)))) < _UPRIGHT:
            break
        roll += _UNDERSTATED * float(tilt)
        again = _close_up(source, yunet, best, roll)
        if _score(again) < best.score - _CLEARLY:
            break
        best = again
    return best


def _score(found: Located | None) -> float:
    return found.score if found else 0.0


def _close_up(source: Array, yunet: YuNet, lead: Located, roll: float) -> Located | None:
    cos, sin = lead.size / _FACE_IN_CLOSE_UP * np.array([np.cos(roll), np.sin(roll)])
    to_source = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    to_source[:2, 2] = lead.centre - to_source[:2, :2].sum(axis=1) * _CLOSE_UP / 2
    view = cut_out(source, to_source, _CLOSE_UP)
    middle = slice(3 * _CLOSE_UP // 10, 7 * _CLOSE_UP // 10)
    hits = yunet(exposed_for(view, view[middle, middle]), _LEAD)
    return next((one for hit in hits if lead.overlaps(one := Located.of(hit, to_source))), None)


def _distinct(found: list[Located], most: int | None = None) -> list[Located]:
    kept: list[Located] = []
    for one in sorted(found, key=lambda one: -one.score):
        if len(kept) != most and not any(one.overlaps(other) for other in kept):
            kept.append(one)
    return kept
