"""Doing at start the work that would otherwise make the first request slow."""

from contextlib import suppress

import numpy as np

from anylight.detection.face import SIDE, Framing
from anylight.detection.finding import find_faces
from anylight.gallery.context import Context
from anylight.gallery.errors import NotFound
from anylight.imaging.decoding import decode
from anylight.imaging.views import png
from anylight.recognition.pipeline import Query, recognise
from anylight.store import collections


def warm_up(context: Context) -> None:
    """Load every collection, the decoder, the detector and the compiled kernels."""
    noise = decode(png(np.random.default_rng(0).integers(0, 256, (SIDE, SIDE), np.uint8)))
    found = find_faces(noise, Framing.WHOLE)
    with context.database.reading() as connection:
        stored = collections.every(connection)
    if any(collection.framing == Framing.FACE for collection in stored):
        find_faces(noise, Framing.FACE)
    for collection in stored:
        with suppress(NotFound):
            recognise(found, context.snapshots.current(collection.name).gallery, Query())
