"""Saving the best frame of an unknown visit, in a form that enrolment takes."""

import os
import time
from pathlib import Path
from tempfile import mkstemp

import cv2
import numpy as np

from anylight.watching.frames import jpeg
from anylight.watching.visits import Sighting, Visit

_AROUND = 0.6
"""Of the face's size, on each side."""


def keep(visit: Visit, folder: Path) -> Path:
    """In a new file that only its owner can read."""
    prefix = f"unknown-{time.strftime('%Y%m%d-%H%M%S')}-{visit.number}-"
    descriptor, name = mkstemp(".jpg", prefix, folder)
    with os.fdopen(descriptor, "wb") as file:
        file.write(_portrait(visit.best))
    return Path(name)


def _portrait(sighting: Sighting) -> bytes:
    """Among other faces, the visitor's is cut out, or the wrong one could be enrolled."""
    if sighting.alone:
        return sighting.still.jpeg
    pixels = np.asarray(
        cv2.imdecode(np.frombuffer(sighting.still.jpeg, np.uint8), cv2.IMREAD_COLOR)
    )
    box = sighting.box
    across, down = round(_AROUND * box.width), round(_AROUND * box.height)
    rows = slice(max(box.y - down, 0), box.y + box.height + down)
    return jpeg(pixels[rows, max(box.x - across, 0) : box.x + box.width + across])
