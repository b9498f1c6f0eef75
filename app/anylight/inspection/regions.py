"""From a mask to a list of the things in it."""

from dataclasses import dataclass

import cv2
import numpy as np

from anylight.arrays import Array, Mask
from anylight.imaging.picture import Box

MAX_REGIONS = 100
_BRIDGE = np.ones((5, 5), np.uint8)
"""Pieces this close are one region, as a scratch is where it crosses something dark."""


@dataclass(frozen=True)
class Region:
    """In the pixels of the original picture."""

    box: Box
    area: int
    """How many of the box's pixels are noise."""


def regions_in(mask: Mask, box: Box) -> list[Region]:
    """The largest first, of a mask that covers `box`."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    if not width:
        return []
    part = mask[top : top + height, left : left + width]
    labels: Array = cv2.connectedComponents(cv2.dilate(part.view(np.uint8), _BRIDGE))[1][part]
    points = np.argwhere(part)[:, ::-1] + np.array([left, top])
    areas = np.bincount(labels)
    groups = np.split(points[np.argsort(labels, kind="stable")], np.cumsum(areas))
    size, cells = np.array([box.width, box.height]), np.array(mask.shape[::-1])
    regions = []
    for label in np.argsort(-areas, kind="stable")[: min(len(areas) - 1, MAX_REGIONS)]:
        x, y = (groups[label].min(axis=0) * size // cells).tolist()
        right, bottom = (-(-(groups[label].max(axis=0) + 1) * size // cells)).tolist()
        area = max(round(int(areas[label]) * box.area / mask.size), 1)
        regions.append(Region(Box(box.x + x, box.y + y, right - x, bottom - y), area))
    return regions
