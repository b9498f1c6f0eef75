"""What the file names of Extended Yale B say about the light."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from math import acos, cos, degrees, radians

from anylight.evaluation.trials import Shot, UnsuitableFolder

FRONTAL = "A+000E+00"
PAPER_PEOPLE = 10
TUNING_PEOPLE = 20
"""Every setting was chosen on this many people. The rest show whether it carries over."""

_LIGHT = re.compile(r"A([+-]\d{3})E([+-]\d{2})")
_SUBSET_LIMITS = (12.5, 25.5, 51.5, 77.5)
"""Degrees between the light and the camera's axis."""


def graded(shots: Iterable[Shot]) -> list[Shot]:
    """The shots with their subsets. Files that name no light, such as ambient ones, drop out."""
    lit = [
        replace(shot, subset=_subset(*map(int, light.groups())))
        for shot in shots
        if (light := _LIGHT.search(shot.path.name)) and shot.path.suffix != ".bad"
    ]
    if not lit:
        raise UnsuitableFolder(
            f"This protocol needs Yale B, whose files are named like yaleB01_P00{FRONTAL}.pgm."
        )
    return lit


def _subset(azimuth: int, elevation: int) -> int:
    angle = degrees(acos(cos(radians(azimuth)) * cos(radians(elevation))))
    return 1 + bisect_left(_SUBSET_LIMITS, angle)
