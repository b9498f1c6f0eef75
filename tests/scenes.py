"""Rendered people before a camera, as frames and as video files."""

from functools import cache

import av
import cv2
import numpy as np

from anylight.imaging.views import png
from anylight.rendering import Head, Light, render_portrait
from tests.data import ENROLMENT_LIGHTS, portrait_png

WIDTH, HEIGHT = 480, 240


@cache
def _head(seed):
    portrait = render_portrait(Head(seed), Light(10, 5))
    return cv2.resize(portrait, None, fx=0.45, fy=0.45, interpolation=cv2.INTER_AREA)[:, 25:-25]


def scene(*people, noise_seed=0, noise=2):
    """Each person is a head's seed and its left edge. The last one is in front."""
    frame = np.full((HEIGHT, WIDTH), float(_head(0)[0, 0]))
    for seed, left in people:
        rows, columns = _head(seed).shape
        frame[10 : 10 + rows, left : left + columns] = _head(seed)
    frame += np.random.default_rng(noise_seed).normal(0, noise, frame.shape)
    return frame.clip(0, 255).astype(np.uint8)


def frames(*casts):
    return [scene(*cast, noise_seed=number) for number, cast in enumerate(casts)]


def pngs(*casts):
    return [png(frame) for frame in frames(*casts)]


def enrol_portraits(api, collection, **seeds):
    api.create(collection, "face")
    for name, seed in seeds.items():
        photos = (portrait_png(seed, *light) for light in ENROLMENT_LIGHTS)
        api.enrol(name, *photos, collection=collection)


def h264_stream(container, first, rate):
    options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "18", "g": str(rate)}
    stream = container.add_stream("libx264", rate, options)
    stream.cctx.height, stream.cctx.width = first.shape[:2]
    return stream


def encoded(stream, pixels):
    return stream.encode(
        av.VideoFrame.from_ndarray(pixels, "gray" if pixels.ndim == 2 else "bgr24")
    )


def write_video(path, pictures, rate=6, rotation=0):
    """`rotation` is how far anticlockwise a player must turn it."""
    with av.open(str(path), "w") as container:
        stream = h264_stream(container, pictures[0], rate)
        if rotation:
            stream.set_display_rotation(rotation)
        for pixels in pictures:
            container.mux(encoded(stream, pixels))
        container.mux(stream.encode())
    return path
