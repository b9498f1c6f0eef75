"""Face detection by YuNet: sweeps give leads, and an upright close-up confirms and places each."""

from cmath import rect
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import radians, remainder, tau

from anylight.arrays import Array
from anylight.detection.alignment import matrix_of, roll_of
from anylight.detection.detections import TooManyFaces
from anylight.imaging.picture import Picture
from anylight.imaging.resampling import cut_out, exposed_for
from anylight.networks.loading import CLOSE_UP
from anylight.networks.yunet import Hit, YuNet

POSSIBLE, LIKELY, SURE = 0.55, 0.8, 0.905
"""Scores of a close-up."""

_FAINT = 0.25
_FACE_IN_CLOSE_UP = 72
_METERED = (slice(3 * CLOSE_UP // 10, 7 * CLOSE_UP // 10),) * 2
_UPRIGHT = radians(2.5)
_UNDERSTATED = 2.5
"""YuNet's landmarks show only about a third of a head's tilt."""
_CLEARLY = 0.015
_OTHER_ROLLS = [radians(degrees) for degrees in (70, -70, 180)]
_FALSE_LEADS = 6
_CROWD = 1.5


def locate(
    picture: Picture,
    leads: list[Hit],
    sideways: Callable[[], list[Hit]] | None,
    close_up: YuNet,
    limit: int,
) -> list[Hit]:
    """Every face that is at least POSSIBLE, best first, in the picture's pixels.

    With a way to `sideways` leads, faces at any roll are sought.
    """
    confirmed = partial(_confirmed, picture.richest, close_up, limit=limit, any_roll=bool(sideways))
    found = confirmed(leads)
    if sideways and (not found or found[0].score < LIKELY):
        found += confirmed(sideways())
    return _distinct(found)


def _confirmed(
    source: Array, yunet: YuNet, swept: list[Hit], limit: int, any_roll: bool
) -> list[Hit]:
    """The best leads come first, so after a run of false ones the rest are given up."""
    leads = _distinct(swept, most=round(_CROWD * limit) + _FALSE_LEADS)
    if sum(lead.score >= LIKELY for lead in leads) > _CROWD * limit:
        raise TooManyFaces(limit)
    found: list[Hit] = []
    misses = 0
    for lead in leads:
        if misses >= _FALSE_LEADS and lead.score < POSSIBLE:
            break
        if lead.score < POSSIBLE and any(_is_part(lead, face) for face in found):
            continue
        one = _upright(source, yunet, lead, any_roll)
        if one and one.score < lead.score:
            # A pattern such as flicker may spoil one scale alone.
            one = replace(one, score=(one.score + lead.score) / 2)
        misses = 0 if _score(one) >= LIKELY else misses + 1
        found += [one] if one and one.score >= POSSIBLE else []
    return _distinct(found)


def _is_part(lead: Hit, face: Hit) -> bool:
    return face.score >= LIKELY and abs(lead.centre - face.centre) < face.size / 2


def _upright(source: Array, yunet: YuNet, lead: Hit, any_roll: bool) -> Hit | None:
    """YuNet accepts a face at almost any roll, but places it well only when it is near upright."""
    roll = roll_of(lead.landmarks)
    best = _levelled(source, yunet, _close_up(source, yunet, lead, roll), roll)
    if not any_roll or _score(best) >= SURE or max(lead.score, _score(best)) < POSSIBLE:
        return best
    others = [roll + turn for turn in _OTHER_ROLLS]
    turned = {other: _close_up(source, yunet, best or lead, other) for other in others}
    roll = max(others, key=lambda other: _score(turned[other]))
    if _score(turned[roll]) > max(LIKELY, _score(best) + _CLEARLY):
        return _levelled(source, yunet, turned[roll], roll)
    return best


def _levelled(source: Array, yunet: YuNet, face: Hit | None, roll: float) -> Hit | None:
    """Looked at again, if it was still tilted in its close-up at `roll`."""
    if face is None or abs(tilt := remainder(roll_of(face.landmarks) - roll, tau)) < _UPRIGHT:
        return face
    again = _close_up(source, yunet, face, roll + _UNDERSTATED * tilt)
    return again if _score(again) >= face.score - _CLEARLY else face


def _score(found: Hit | None) -> float:
    return found.score if found else 0.0


def _close_up(source: Array, yunet: YuNet, lead: Hit, roll: float) -> Hit | None:
    spin = rect(lead.size / _FACE_IN_CLOSE_UP, roll)
    shift = lead.centre - spin * complex(CLOSE_UP, CLOSE_UP) / 2
    view = cut_out(source, matrix_of(spin, shift), CLOSE_UP)
    hits = yunet(exposed_for(view, view[_METERED]), _FAINT)
    return next((one for hit in hits if lead.overlaps(one := hit.mapped(spin, shift))), None)


def _distinct(found: list[Hit], most: int | None = None) -> list[Hit]:
    kept: list[Hit] = []
    for one in sorted(found, key=lambda one: -one.score):
        if len(kept) != most and not any(one.overlaps(other) for other in kept):
            kept.append(one)
    return kept
