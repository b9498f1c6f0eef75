"""Videos made of the public clips."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import cv2

from anylight.arrays import Array
from anylight.watching.decoding import open_video

RATE = 30
SIZE = 640, 480


def pictures_of(clip: Path) -> list[Array]:
    return [frame.pixels() for frame in open_video(str(clip)).frames if frame.pixels]


def vacated(picture: Array) -> Array:
    """The room's light and colours, with nobody in it."""
    return cv2.resize(cv2.resize(picture, (4, 3), interpolation=cv2.INTER_AREA), SIZE)


def write(path: Path, pictures: Iterable[Array]) -> Path:
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", RATE, {"preset": "veryfast", "bf": "0"})
        stream.cctx.width, stream.cctx.height = SIZE
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        container.mux(stream.encode())
    return path


def repeat(video: Path, times: int, path: Path) -> Path:
    """Its packets over and over, which spares encoding an hour."""
    with av.open(str(video)) as source, av.open(str(path), "w") as container:
        stream = container.add_stream_from_template(source.streams.video[0])
        packets = [(bytes(p), p.is_keyframe) for p in source.demux(video=0) if p.size]
        for number, (data, is_keyframe) in enumerate(packets * times):
            packet = av.Packet(data)
            packet.stream, packet.is_keyframe = stream, is_keyframe
            packet.time_base = Fraction(1, RATE)
            packet.pts = packet.dts = number
            container.mux(packet)
    return path
