"""Frames from a file or a stream, through FFmpeg, and from a camera, through OpenCV.

No error repeats the address, since a password may be anywhere in it.
"""

import ssl
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import av
import cv2
import numpy as np

from anylight import certificates
from anylight.arrays import Array
from anylight.watching.frames import Frame

_SCHEMES = ("rtsp", "rtsps", "http", "https")
_SILENCE = 10
"""Seconds, after which a stream is taken to be lost."""
_USUAL_RATE = 25
# Over UDP, a lost packet smears every face until the next key frame.
_STREAM_OPTIONS = {"rtsp_transport": "tcp", "analyzeduration": "1000000"}


class SourceError(Exception):
    """Its text gives the cause in one line."""


class SourceAway(SourceError):
    """A later try may succeed."""


@dataclass(frozen=True)
class Video:
    frames: Generator[Frame]
    """Closing it releases the source."""
    live: bool
    seconds: float | None = None
    """A file's length, if it says."""


def open_video(source: str, *, insecure: bool = False) -> Video:
    """If `insecure`, a stream's certificate is not checked."""
    if source.isascii() and source.isdigit():
        return _camera(int(source))
    scheme, is_url, rest = source.partition("://")
    if is_url:
        return _stream(scheme.lower(), rest, insecure)
    with _translated(SourceError):
        # Given a Path, FFmpeg takes no part of the name for a protocol or a pattern.
        return _video(av.open(Path(source)), live=False)


def _stream(scheme: str, rest: str, insecure: bool) -> Video:
    if scheme not in _SCHEMES:
        raise SourceError(f"A stream's address must begin with one of {', '.join(_SCHEMES)}.")
    options = _STREAM_OPTIONS | {"tls_verify": "0" if insecure else "1"}
    # PyAV's wheels look for the system's certificates only where Red Hat keeps them.
    if authorities := ssl.get_default_verify_paths().cafile:
        options["ca_file"] = authorities
    with _translated(SourceAway), _naming_a_refused_certificate():
        container = av.open(f"{scheme}://{rest}", options=options, timeout=_SILENCE)
    # A file on a web server has a length, and a camera has none.
    return _video(container, live=scheme.startswith("rtsp") or not container.duration)


def _video(container: av.container.InputContainer, live: bool) -> Video:
    if not container.streams.video:
        container.close()
        raise SourceError("The source holds no video.")
    seconds = container.duration / av.time_base if container.duration and not live else None
    return Video(_decoded(container, live), live, seconds)


def _decoded(container: av.container.InputContainer, live: bool) -> Generator[Frame]:
    stream = container.streams.video[0]
    step = 1 / float(stream.guessed_rate or _USUAL_RATE)
    time, last = -step, None
    with container, _translated(SourceAway if live else SourceError):
        for packet in container.demux(stream):
            try:
                frames = packet.decode()
            except av.InvalidDataError:
                continue  # One damaged packet does not spoil the rest.
            for frame in frames:
                # Raw streams have no times, and in joined recordings they start again.
                stamp = None if frame.pts is None else frame.time
                time += step if stamp is None or last is None or stamp < last else stamp - last
                last = stamp
                yield Frame(time, partial(_upright, frame))
    if time < 0 and not live:
        raise SourceError("The source holds no frame that can be decoded.")


def _upright(frame: av.VideoFrame) -> Array:
    pixels = frame.to_ndarray(format="bgr24", threads=1)
    return np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)))


def _camera(number: int) -> Video:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    if number > 99 or not (capture := cv2.VideoCapture(number)).isOpened():
        raise SourceError(f"Camera {number} cannot be opened. Is it plugged in, and not in use?")

    def frames() -> Generator[Frame]:
        try:
            while (read := capture.read())[0]:
                yield Frame(0, read[1].view)
        finally:
            capture.release()

    return Video(frames(), live=True)


@contextmanager
def _naming_a_refused_certificate() -> Iterator[None]:
    """FFmpeg says so only in its log, which is otherwise off, as it can hold the address."""
    av.logging.set_skip_repeated(False)
    with av.logging.Capture(local=False) as log:
        av.logging.set_level(av.logging.ERROR)
        try:
            yield
        except av.FFmpegError:
            if not any(part == "tls" and "certificate" in text for _, part, text in log):
                raise
            if any(part == "hls" for _, part, _ in log):
                remedy = "FFmpeg checks HLS against /etc/pki/tls/cert.pem alone, so prefer RTSP."
            else:
                remedy = f"{certificates.ADVICE}, or add --insecure."
            raise SourceAway(f"The camera's certificate is not trusted. {remedy}") from None
        finally:
            av.logging.set_level(None)


@contextmanager
def _translated(kind: type[SourceError]) -> Iterator[None]:
    try:
        yield
    except av.HTTPUnauthorizedError, av.HTTPForbiddenError:
        raise SourceError("The camera refused the user name or the password.") from None
    except av.ExitError:
        raise kind(f"The source sent nothing for {_SILENCE} s.") from None
    except av.FFmpegError as error:
        raise kind(f"The source cannot be read: {error.strerror}.") from None
