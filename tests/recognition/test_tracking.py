"""Following and pooling, in process."""

from dataclasses import replace
from functools import cache
from itertools import islice, permutations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anylight.detection.face import Framing
from anylight.detection.finding import find_faces
from anylight.evaluation.door import DoorFrame, Sensor, Walk
from anylight.imaging.decoding import decode
from anylight.imaging.picture import Picture
from anylight.recognition.pipeline import Query
from anylight.recognition.tracking.deciding import identify_tracks, observe_tracks
from anylight.recognition.tracking.following import follow
from anylight.rendering import Camera, Head, Light, render_crop
from tests.data import SHARED, needs_networks, needs_shared, networks
from tests.faces import gallery_of
from tests.scenes import scene


@cache
def detected(seed, left):
    found = find_faces(Picture.of(scene((seed, left))), Framing.FACE, None)
    [face] = [one for one in found if not one.doubtful]
    return face


@settings(max_examples=15)
@given(st.lists(st.permutations([1, 2, 3, None, None]), min_size=1, max_size=6))
def test_however_people_jump_about_each_has_one_track(rows):
    places = (0, 170, 340)
    casts = [{seed: x for seed, x in zip(row, places, strict=False) if seed} for row in rows]
    tracks = follow(([detected(*one) for one in cast.items()] for cast in casts), None, 100)
    expected = [
        {n: detected(seed, cast[seed]).face.box for n, cast in enumerate(casts) if seed in cast}
        for seed in {seed for cast in casts for seed in cast}
    ]
    assert len(tracks) == len(expected)
    assert all(track.boxes in expected for track in tracks)


def test_tracks_that_could_be_one_person_share_one_chance():
    def confidences(*seeds):
        tracks = observe_tracks(
            (
                Picture.of(render_crop(Head(seed), Light(60, 0), Camera(noise=1, seed=seed)))
                for seed in seeds
            ),
            Framing.WHOLE,
            None,
        )
        found = identify_tracks(tracks, gallery_of(range(4)), Query())
        return [one.decision.confidence for _, one in found]

    [alone] = confidences(0)
    assert 0.99 < alone < 1
    assert 1 - confidences(0, 31, 32)[0] == pytest.approx(1 - alone**3, rel=1e-3, abs=0)


@needs_shared
@needs_networks
@pytest.mark.parametrize("sensor", list(Sensor))
def test_real_people_who_take_each_others_place_are_told_apart(sensor):
    first = DoorFrame(70, (300, 240), 5, 10, 3, sensor, Random(0).getrandbits(32))
    photos = [min(folder.iterdir()) for folder in sorted((SHARED / "london").glob("*/"))[:4]]
    pictures = [decode(path.read_bytes()) for path in photos]
    walks = [
        [
            find_faces(Picture.of(frame), Framing.FACE, networks())
            for frame in Walk(first, 4)(Picture.of(picture.rgb()[::2, ::2].copy()))
        ]
        for picture in pictures
    ]
    for one, other in islice(permutations(walks, 2), 0, None, 2):
        tracks = follow([*one[:2], *other[2:]], networks(), 100)
        assert sorted(list(track.boxes) for track in tracks if not track.doubtful) == [
            [0, 1],
            [2, 3],
        ]


@needs_networks
def test_a_face_that_does_not_change_is_embedded_once():
    detections = find_faces(Picture.of(scene((1, 100))), Framing.FACE, networks())
    [track] = follow([detections] * 30, networks(), 100)
    assert (len(track.boxes), len(track.samples)) == (30, 1)


@needs_shared
@pytest.mark.parametrize("trait", ["bands", "blur", "glasses", "mask", "sunglasses"])
@pytest.mark.parametrize("with_networks", [False, pytest.param(True, marks=needs_networks)])
def test_a_shared_trait_does_not_make_two_people_one_track(trait, with_networks):
    files = (SHARED / "traits" / trait / name for name in ("enrolled.jpg", "stranger.jpg"))
    used = networks() if with_networks else None
    first, second = (find_faces(decode(file.read_bytes()), Framing.FACE, used)[0] for file in files)
    in_the_same_place = replace(second, face=replace(second.face, box=first.face.box))
    assert len(follow([[first], [in_the_same_place]], used, 100)) == 2
