"""`anylight watch` on files."""

import stat
from pathlib import Path

import pytest

from anylight.imaging.views import png
from anylight.watching.decoding import open_video
from tests.data import MODELS, SHARED, needs_networks, needs_shared
from tests.scenes import frames, write_video


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    casts = [[]] * 6 + [[(1, 10 * n), (30, 350)] for n in range(12)]
    return write_video(tmp_path_factory.mktemp("video") / "door.mp4", frames(*casts))


def test_each_visit_is_printed_and_posted_and_nothing_is_written(house, watch, video, web):
    posted = []
    hook = web(lambda request: posted.append(request.json) or 204)
    done = watch(house, video, "--webhook", hook, key="door").ended()
    assert done.people == ["ada", None]
    ada, stranger = done.visits
    assert 1 <= ada["start"] <= ada["end"] <= 2
    assert ada["confidence"] >= 0.99
    assert stranger["end"] > 2.5
    assert posted == done.visits
    assert list(done.folder.iterdir()) == []


@pytest.mark.slow
def test_an_unknown_visitor_can_be_enrolled_from_what_is_saved(house, watch, video, tmp_path):
    done = watch(house, video, "--save-unknown", tmp_path / "new").ended()
    [saved] = (tmp_path / "new").iterdir()
    assert saved == Path(done.visits[1]["file"])
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    house.api.create("later", "face")
    house.api.enrol("eve", saved.read_bytes(), collection="later")
    assert watch(house, video, "-c", "later").ended().people == ["eve", None]


def test_the_table_has_a_row_for_each_visit(house, video):
    heading, *rows = house.command("watch", video, "--url", house.url).stdout.splitlines()
    assert heading.split() == ["Visit", "Start", "End", "Confidence", "Person"]
    assert [row.split()[-1] for row in rows] == ["ada", "unknown"]


def test_mistakes_end_it_with_one_line(house, watch, video):
    runs = {
        (1, "No such file"): watch(house, "missing.mp4"),
        (1, "no collection"): watch(house, video, "-c", "missing"),
        (4, "not this server's key"): watch(house, video, key="wrong"),
    }
    for (code, cause), run in runs.items():
        [line] = run.ended(code).log.splitlines()
        assert cause in line


@needs_shared
@needs_networks
@pytest.mark.slow
def test_real_clips_one_after_another(start_server, watch, tmp_path):
    """Three of five people are enrolled from one clip. Their other clips follow with no pause."""
    server = start_server(model_dir=MODELS)
    clips = {folder.name: sorted(folder.iterdir()) for folder in (SHARED / "clips").glob("p*")}
    enrolled = ["p1", "p2", "p4"]
    for person in enrolled:
        stills = [frame.pixels() for frame in open_video(str(clips[person].pop(0))).frames]
        server.api.enrol(person, *map(png, stills[::20]))
    footage = [
        frame.pixels()
        for person in sorted(clips)
        for clip in clips[person]
        for frame in open_video(str(clip)).frames
    ]
    visits = watch(server, write_video(tmp_path / "all.mkv", footage, 30)).ended().visits
    visits.sort(key=lambda visit: visit["start"])
    assert [visit["person"] for visit in visits] == ["p1", "p2", None, "p4", None]
