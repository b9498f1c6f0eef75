"""The newest frame of a live source, which a thread reads and reconnects to."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future
from contextlib import closing
from functools import partial

from anylight.watching.decoding import SourceAway, SourceError, Video, open_video
from anylight.watching.frames import Frame
from anylight.watching.outages import Outage

_TICK = 1.5
"""Seconds without a frame, after which the time alone is passed on."""


def open_source(source: str, tell: Callable[[str], None], *, insecure: bool = False) -> Video:
    """A stream that does not answer yet is waited for, since a camera may start after us."""
    outage = Outage("The camera is back.", tell)
    connect = partial(open_video, source, insecure=insecure)
    while True:
        try:
            video = _interruptibly(connect)
        except SourceAway as error:
            time.sleep(outage.failed(str(error)))
        else:
            outage.over()
            return Video(_Live(connect, outage).frames(video), live=True) if video.live else video


def _interruptibly(connect: Callable[[], Video]) -> Video:
    """PyAV swallows a Ctrl-C that comes while it connects, so another thread does that."""
    video: Future[Video] = Future()

    def work() -> None:
        try:
            video.set_result(connect())
        except Exception as error:
            video.set_exception(error)

    # An executor's thread would hold up the exit.
    threading.Thread(target=work, name="connect", daemon=True).start()
    return video.result()


class _Live:
    def __init__(self, connect: Callable[[], Video], outage: Outage) -> None:
        self._connect = connect
        self._outage = outage
        self._newest: deque[Frame] = deque(maxlen=1)
        self._arrived = threading.Condition()
        self._stopping = threading.Event()
        # Unix time, but never set back.
        self._epoch = time.time() - time.monotonic()

    def frames(self, video: Video) -> Generator[Frame]:
        reader = threading.Thread(target=self._read, args=[video], name="camera", daemon=True)
        reader.start()
        try:
            while reader.is_alive():
                with self._arrived:
                    fresh = self._arrived.wait_for(lambda: self._newest, _TICK)
                    frame = fresh.pop() if fresh else Frame(self._now(), None)
                yield frame
            raise SourceError("Reading the source failed.")
        finally:
            self._stopping.set()
            reader.join(_TICK)

    def _read(self, first: Video) -> None:
        video: Video | None = first
        while not self._stopping.is_set():
            try:
                self._pass_on(video or self._connect())
                cause = "The stream ended."
            except SourceError as error:
                cause = str(error)
            video = None
            if not self._stopping.is_set():
                self._stopping.wait(self._outage.failed(cause))

    def _pass_on(self, video: Video) -> None:
        with closing(video.frames) as frames:
            for frame in frames:
                if self._stopping.is_set():
                    return
                self._outage.over()
                with self._arrived:
                    self._newest.append(Frame(self._now(), frame.pixels))
                    self._arrived.notify()

    def _now(self) -> float:
        return self._epoch + time.monotonic()
