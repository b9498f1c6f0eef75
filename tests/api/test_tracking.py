"""`POST /track`, without the networks."""

import pytest

from anylight.client import Client
from tests.scenes import pngs
from tests.servers import json_of, problem_of

ADA, BOB, STRANGER = 1, 2, 30


def tracks(api, *casts, **options):
    return json_of(api.upload("/track", *pngs(*casts), **options))["tracks"]


def seen(found):
    return [(track["person"], [one["frame"] for one in track["boxes"]]) for track in found]


def test_a_walk_gets_one_decision_with_the_fields_of_a_face(house):
    [track] = tracks(house.api, *([(ADA, 20 * n)] for n in range(4)))
    face = house.api.recognise(*pngs([(ADA, 0)]))
    assert set(track) == {*face, "best_frame", "boxes"}
    assert (track["person"], track["person_id"]) == ("ada", face["person_id"])
    assert [one["person"] for one in track["candidates"]] == ["ada", "bob"]
    assert track["boxes"][0] == {"frame": 0, "box": face["box"]}
    assert track["boxes"][track["best_frame"]]["box"] == track["box"]


def test_people_who_cross_keep_their_names(house):
    places = [0, 60, 110, 175, 240, 290, 350]
    found = tracks(house.api, *([(STRANGER, 350 - x), (ADA, x)] for x in places))
    assert [track["person"] for track in found] == ["ada", None]
    assert len(found[0]["boxes"]) == len(places)
    for track, sign in zip(found, (1, -1), strict=True):
        lefts = [sign * one["box"]["x"] for one in track["boxes"]]
        assert lefts == sorted(lefts)
        assert lefts[-1] - lefts[0] > 300


def test_people_who_follow_each_other_through_one_spot_share_no_name(house):
    found = tracks(house.api, *([(who, 100)] for who in [ADA] * 2 + [STRANGER] * 4 + [BOB] * 3))
    assert seen(found) == [(None, [2, 3, 4, 5]), ("bob", [6, 7, 8]), ("ada", [0, 1])]


def test_a_face_that_is_lost_for_a_while_stays_one_track(house):
    found = tracks(house.api, [(ADA, 0)], [(ADA, 20)], [], [], [], [(ADA, 200)])
    assert seen(found) == [("ada", [0, 1, 5])]


def test_repeating_a_frame_adds_no_confidence(house):
    [frame] = pngs([(STRANGER, 100)])
    [track] = json_of(house.api.upload("/track", *[frame] * 20))["tracks"]
    assert len(track["boxes"]) == 20
    assert track["confidence"] == pytest.approx(house.api.recognise(frame)["confidence"])


def test_frames_with_nobody_and_a_collection_with_nobody(house):
    assert tracks(house.api, [], []) == []
    house.api.create("empty", "face")
    [track] = tracks(house.api, [(ADA, 0)], [(ADA, 9)], collection="empty")
    assert track["reason_code"] == "nobody_enrolled"


def test_the_door_gets_the_decision_alone(house):
    door = house.client("door")
    found = tracks(door, [(ADA, 0), (STRANGER, 300)], [(ADA, 10)])
    assert [(track["person"], "candidates" in track) for track in found] == [
        ("ada", False),
        (None, False),
    ]
    assert found[1]["confidence"] == 0
    for option in {"top_k": 1}, {"min_confidence": 0.5}:
        problem_of(door.upload("/track", *pngs([]), **option), 403, "door_key")


@pytest.mark.parametrize(("cut", "code"), [(0, "empty_file"), (2000, "damaged_image")])
def test_a_bad_frame_is_named(house, cut, code):
    [good] = pngs([(ADA, 0)])
    problem = problem_of(house.api.upload("/track", good, ("b.png", good[:cut]), good), 422, code)
    assert problem["frame"] == 1
    assert problem["detail"].startswith("Frame 1, b.png: ")


def test_too_many_frames_or_faces_are_refused(house):
    problem_of(house.api.upload("/track", *pngs([]) * 41), 413, "too_many_files")
    parade = pngs(*([(seed, 100)] for seed in range(6)))
    problem_of(house.api.upload("/track", *parade), 413, "too_many_faces")


def test_the_client_tracks(house):
    with Client(house.url, key=house.key) as client:
        [track] = client.track(*pngs([(BOB, 0)], [(BOB, 15)]), top_k=1).tracks
    assert (track.person, len(track.boxes), len(track.candidates)) == ("bob", 2, 1)
