"""Doing at start the work that would otherwise make the first request slow."""

from contextlib import suppress

import numpy as np

from anylight.gallery.errors import NotFound
from anylight.gallery.gallery import Gallery
from anylight.imaging.decoding import decode
from anylight.imaging.face import SIDE, Framing
from anylight.imaging.finding import find_faces
from anylight.imaging.views import png
from anylight.recognizers.decision import recognise
from anylight.recognizers.relit import Relit
from anylight.store import collections


def warm_up(gallery: Gallery) -> None:
    """Load every collection, the decoder, the detector and the compiled kernels."""
    noise = decode(png(np.random.default_rng(0).integers(0, 256, (SIDE, SIDE), np.uint8)))
    [face] = find_faces(noise, Framing.WHOLE)
    with gallery.database.reading() as connection:
        stored = collections.every(connection)
    if any(collection.framing == Framing.FACE for collection in stored):
        find_faces(noise, Framing.FACE)
    for collection in stored:
        with suppress(NotFound):
            recognise(face, gallery.snapshots.current(collection.name).roster, Relit(), 1)
