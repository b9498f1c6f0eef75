"""From frames to reports of visits, with as few frames sent as will do."""

import math
from collections.abc import Callable, Sequence

from anylight.client.replies import Track
from anylight.watching.frames import Frame, jpeg
from anylight.watching.linking import OpenVisits
from anylight.watching.motion import Motion
from anylight.watching.visits import Still, Visit

MIN_CONFIDENCE = 0.99
ABSENCE = 5
"""Seconds out of sight that end a visit."""
LINGERING = 10
"""Seconds, after which a live source reports an unknown face without waiting for it to leave."""

# Seconds of video. Each is a little short of a whole number of frames at the usual rates.
_BETWEEN_FRAMES = 0.32
_BETWEEN_FRAMES_OF_A_NEWCOMER = 0.16
_BETWEEN_FRAMES_OF_THE_SAME_PEOPLE = 0.63
_BETWEEN_CALLS = 0.31
_BETWEEN_SEARCHES = 0.95
_MOST_REMINDERS = 24

Ask = Callable[[Sequence[bytes]], Sequence[Track]]


class Watcher:
    """Give it every frame in order, and then `finish`."""

    def __init__(
        self,
        ask: Ask,
        report: Callable[[Visit], None],
        *,
        live: bool = False,
        min_confidence: float = MIN_CONFIDENCE,
    ) -> None:
        self._ask, self._report = ask, report
        self._lingering = LINGERING if live else math.inf
        self._open = OpenVisits(min_confidence)
        self._motion = Motion()
        self._pending: list[Still] = []
        self._sampled = self._taken = self._asked = -math.inf

    @property
    def visits(self) -> list[Visit]:
        """Those that have not ended."""
        return self._open.visits

    def see(self, frame: Frame) -> None:
        now = frame.time
        newcomer = any(visit.settling and visit.in_view for visit in self.visits)
        if now - self._sampled < (_BETWEEN_FRAMES_OF_A_NEWCOMER if newcomer else self._pause()):
            return
        if frame.pixels is not None:
            self._sampled = now
            pixels = frame.pixels()
            # A face that was missed just before the scene came to rest must be looked for again.
            missing = not all(visit.in_view for visit in self.visits)
            searching = missing and now - self._taken >= _BETWEEN_SEARCHES
            if self._motion.changed(pixels) or newcomer or searching:
                self._pending.append(Still(now, jpeg(pixels)))
                self._taken = now
        if self._pending and now - self._asked >= _BETWEEN_CALLS:
            self._look(now)
        if self._pending:
            return
        for visit in self.visits:
            if frame.pixels is None:
                visit.in_view = False
            elif visit.in_view:
                visit.end = now
        self._report_due(now)

    def finish(self) -> None:
        """At the end of a file."""
        if self._pending:
            self._look(self._sampled)
        self.stop()

    def stop(self) -> None:
        """Report whoever is still there, without another call to the server."""
        self._report_due(math.inf)

    def _pause(self) -> float:
        somebody = any(visit.in_view for visit in self.visits)
        return _BETWEEN_FRAMES_OF_THE_SAME_PEOPLE if somebody else _BETWEEN_FRAMES

    def _look(self, now: float) -> None:
        old, new = self._open.reminders()[-_MOST_REMINDERS:], self._pending
        tracks = self._ask([still.jpeg for still in (*old, *new)])
        self._pending, self._asked = [], now
        unknown = [visit for visit in self.visits if visit.person is None]
        self._open.update(old, new, tracks)
        for visit in unknown:
            # Somebody who lingered unknown, and has shown their face at last.
            visit.reported &= visit.person is None

    def _report_due(self, now: float) -> None:
        ended = self._open.close(unseen_since=now - ABSENCE)
        sure = [v for v in self.visits if v.person or v.end - v.start >= self._lingering]
        for visit in ended + sure:
            if not (visit.reported or visit.flicker):
                visit.reported = True
                self._report(visit)
