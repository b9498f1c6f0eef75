"""Which visit each of the server's tracks goes on with."""

from collections import Counter
from collections.abc import Sequence
from itertools import count

from anylight.client.replies import Box, Track
from anylight.watching.visits import Sighting, Still, Visit


class OpenVisits:
    def __init__(self, min_confidence: float) -> None:
        self.visits: list[Visit] = []
        self._min_confidence = min_confidence
        self._numbers = count(1)

    def reminders(self) -> list[Still]:
        unknown = [visit for visit in self.visits if visit.person is None and visit.in_view]
        stills = {still for visit in self.visits for still in visit.reminders(unknown)}
        return sorted(stills, key=lambda still: still.time)

    def update(self, old: Sequence[Still], new: Sequence[Still], tracks: Sequence[Track]) -> None:
        """`tracks` is the server's answer for the `old` frames followed by the `new`."""
        sent = [*old, *new]
        faces = Counter(placed.frame for track in tracks for placed in track.boxes)
        continued: list[Visit] = []
        for track in tracks:
            sightings = {
                placed.frame: Sighting(sent[placed.frame], placed.box, faces[placed.frame] == 1)
                for placed in track.boxes
            }
            if not (fresh := [one for frame, one in sightings.items() if frame >= len(old)]):
                continue
            best = sightings[track.best_frame]
            visit = self._continued_by(track, [*sightings.values()], fresh)
            if visit is None:
                visit = self._begin(fresh[0], best)
            # A frame is the best only if it has beaten the best so far.
            visit.saw(fresh, best if visit.best.still in sent else visit.best)
            visit.weigh(track, self._min_confidence)
            continued.append(self._joined(visit))
        for visit in self.visits:
            visit.in_view = visit in continued and visit.recent[-1].still is new[-1]

    def close(self, unseen_since: float) -> list[Visit]:
        ended = [visit for visit in self.visits if visit.end < unseen_since]
        self.visits = [visit for visit in self.visits if visit not in ended]
        return ended

    def _begin(self, first: Sighting, best: Sighting) -> Visit:
        visit = Visit(next(self._numbers), first.still.time, first.still.time, best)
        visit.accompanied = bool(self.visits)
        unknown = [other for other in self.visits if other.person is None]
        here = [other for other in unknown if _holds_the_centre(other.recent[-1].box, first.box)]
        visit.tries_here, visit.tries_anywhere = (
            max((other.tries for other in others), default=0) for others in (here, unknown)
        )
        self.visits.append(visit)
        return visit

    def _continued_by(
        self, track: Track, sightings: list[Sighting], fresh: list[Sighting]
    ) -> Visit | None:
        """The visit that shares a face with the track, or else the one that has its name."""
        possible = [
            visit
            for visit in self.visits
            if None in (visit.person_id, track.person_id) or visit.person_id == track.person_id
            if not any(a.still is b.still for a in fresh for b in visit.recent)
        ]
        sharing = [
            visit
            for visit in possible
            if any(_same(a, b) for a in sightings for b in visit.sightings)
        ]
        namesakes = [v for v in possible if track.person_id and v.person_id == track.person_id]
        found = next(iter(namesakes + sharing), None)
        # A face that was hidden for a moment may have begun a second visit.
        for piece in sharing:
            if found and piece is not found and not piece.reported:
                self._absorb(found, piece)
        return found

    def _joined(self, visit: Visit) -> Visit:
        """One person has one visit at a time."""
        for other in self.visits:
            if other is not visit and visit.person_id and other.person_id == visit.person_id:
                self._absorb(other, visit)
                return other
        return visit

    def _absorb(self, visit: Visit, piece: Visit) -> None:
        visit.saw(piece.recent, visit.best)
        visit.start = min(visit.start, piece.start)
        visit.looks += piece.looks
        self.visits.remove(piece)


def _same(one: Sighting, other: Sighting) -> bool:
    return one.still is other.still and _holds_the_centre(one.box, other.box)


def _holds_the_centre(box: Box, of: Box) -> bool:
    x, y = of.x + of.width / 2, of.y + of.height / 2
    return box.x <= x <= box.x + box.width and box.y <= y <= box.y + box.height
