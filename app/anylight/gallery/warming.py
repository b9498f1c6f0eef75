"""Doing at start the work that would otherwise make the first request slow."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np

from anylight.detection.alignment import chip_of_stored
from anylight.detection.detections import Detection
from anylight.detection.face import SIDE, Face, Framing
from anylight.detection.finding import find_faces
from anylight.gallery.context import Context
from anylight.gallery.errors import NotFound
from anylight.imaging.decoding import decode
from anylight.imaging.views import png
from anylight.recognition.features import extract
from anylight.recognition.pipeline import Query, identify
from anylight.store import collections


def warm_up(context: Context) -> None:
    """Load every collection, the decoder, the detector, the embedding and the compiled kernels."""
    noise = decode(png(np.random.default_rng(0).integers(0, 256, (SIDE, SIDE), np.uint8)))
    with context.database.reading() as connection:
        stored = collections.every(connection)
    with ThreadPoolExecutor(1) as beside:
        # The engine compiles its networks without the interpreter's lock.
        compiling = beside.submit(context.networks.warm_up) if context.networks else None
        galleries = []
        for collection in stored:
            with suppress(NotFound):
                galleries.append(context.snapshots.current(collection.name).gallery)
        if compiling:
            compiling.result()
    find_faces(noise, Framing.FACE, context.networks)
    detection = Detection(face := Face.whole(noise), chip_of_stored(face))
    for gallery in galleries:
        features = extract(detection, context.networks_for(gallery.framing))
        identify([(detection, features)], gallery, Query())
