"""Visits from frames whose times are given, against a real server."""

from dataclasses import replace
from functools import cache

import cv2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anylight.client import Client
from anylight.client.replies import Box, FrameBox, Track
from anylight.watching.frames import Frame
from anylight.watching.linking import OpenVisits
from anylight.watching.motion import Motion
from anylight.watching.visits import Sighting, Still, Visit
from anylight.watching.watcher import ABSENCE, LINGERING, Watcher
from tests.scenes import scene

ADA, BOB, STRANGER, OTHER = 1, 2, 30, 31
RATE = 10


@cache
def picture(cast, noise_seed=0):
    return cv2.cvtColor(scene(*cast, noise_seed=noise_seed), cv2.COLOR_GRAY2BGR)


def play(house, *acts, live=False):
    """Each act is its seconds and its people. It gives each report, with its time, and the cost."""
    reports, sent = [], []
    with Client(house.url, key="door") as client:

        def ask(frames):
            sent.extend(frames)
            return client.track(*frames).tracks

        watcher = Watcher(ask, lambda visit: reports.append((now, replace(visit))), live=live)
        casts = [tuple(cast) for seconds, *cast in acts for _ in range(round(RATE * seconds))]
        for number, cast in enumerate(casts):
            now = number / RATE
            watcher.see(Frame(now, picture(cast, number % 7).view))
        watcher.finish()
    return reports, len(sent)


def people(reports):
    return [visit.person for _, visit in reports]


def test_a_name_goes_out_at_once_and_a_still_minute_is_one_visit_and_free(house):
    [(when, visit)], sent = play(house, [2], [60, (ADA, 100)], [10])
    assert visit.person == "ada"
    assert 2 <= visit.start <= when <= 3
    assert sent < 15


def test_an_empty_scene_is_sent_once(house):
    assert play(house, [120]) == ([], 1)


def test_a_stranger_who_stands_still_is_one_visit_to_the_end(house):
    [(when, visit)], _ = play(house, [30, (STRANGER, 100)], [1, (STRANGER, 130)], [10])
    assert (visit.person, visit.start) == (None, 0)
    assert visit.end == pytest.approx(31, abs=0.5)
    assert when <= visit.end + ABSENCE + 1


def test_a_live_source_does_not_wait_for_a_stranger_to_leave(house):
    [(when, visit)], _ = play(house, [30, (STRANGER, 100)], live=True)
    assert visit.person is None
    assert when == pytest.approx(LINGERING, abs=1)


@pytest.mark.parametrize(("who", "name"), [(ADA, "ada"), (STRANGER, None)])
def test_a_short_absence_is_one_visit_and_a_long_one_two(house, who, name):
    there = [1, (who, 100)]
    reports, _ = play(house, there, [3], there, [ABSENCE + 2], there)
    assert people(reports) == [name, name]
    assert reports[1][1].start > 10


def test_followers_through_one_spot_are_each_a_visit(house):
    reports, _ = play(house, *([1, (who, 100)] for who in (ADA, STRANGER, OTHER, BOB)))
    starts = sorted((round(visit.start - 0.1), visit.person) for _, visit in reports)
    assert starts == [(0, "ada"), (1, None), (2, None), (3, "bob")]


def test_a_face_in_one_frame_is_a_visit_unless_somebody_else_is_there(house):
    glimpse = [0.4, (STRANGER, 350)]
    assert people(play(house, [0.4], glimpse, [1])[0]) == [None]
    there = [0.4, (ADA, 0)]
    assert people(play(house, there, [0.4, (ADA, 0), glimpse[1]], there, there)[0]) == ["ada"]


def test_people_who_cross_are_two_visits(house):
    acts = ([0.4, (STRANGER, 350 - x), (ADA, x)] for x in range(0, 351, 50))
    assert people(play(house, *acts)[0]) == ["ada", None]


def test_a_backlit_arrival_is_motion_and_noise_is_not():
    def backlit(*cast, seed):
        return cv2.cvtColor(scene(*cast, noise_seed=seed, noise=15) // 5, cv2.COLOR_GRAY2BGR)

    motion = Motion()
    frames = backlit(seed=0), backlit(seed=1), backlit((ADA, 50), seed=2)
    assert [motion.changed(frame) for frame in frames] == [True, False, True]


@given(st.integers(1, 300), st.floats(0.99, 0.9999))
def test_all_the_looks_at_a_stranger_together_are_one_try(looks, threshold):
    """A stranger's confidence is uniform, so each look's chance is what it asks less than 1."""
    box = Box(x=0, y=0, width=1, height=1)

    def names(look, confidence):
        visit = Visit(1, 0, 0, Sighting(Still(0, b""), box, True), looks=look)
        fields = {"person": "ada", "person_id": "p", "box": box, "best_frame": 0, "boxes": []}
        visit.weigh(Track(confidence=confidence, **fields), threshold)
        return visit.person is not None

    shares = [(1 - threshold) / (k * (k + 1)) for k in range(1, looks + 1)]
    assert sum(shares) < 1 - threshold
    assert not names(looks - 1, 1 - 1.02 * shares[-1])
    assert names(looks - 1, 1 - 0.98 * shares[-1])


def test_a_stranger_who_comes_back_elsewhere_gets_no_fresh_try():
    def look(visits, time, x, person, confidence):
        box = Box(x=x, y=0, width=50, height=50)
        fields = {"box": box, "best_frame": 0, "boxes": [FrameBox(frame=0, box=box)]}
        track = Track(person=person, person_id=person, confidence=confidence, **fields)
        visits.update([], [Still(time, b"")], [track])
        return visits.visits[-1].person

    assert look(OpenVisits(0.99), 1, 300, "ada", 0.996) == "ada"
    look(visits := OpenVisits(0.99), 0, 0, None, 0.5)
    assert look(visits, 1, 300, "ada", 0.996) is None
