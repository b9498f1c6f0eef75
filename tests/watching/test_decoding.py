from contextlib import closing

import numpy as np
import pytest

from anylight.watching.decoding import SourceError, open_video
from tests.scenes import scene, write_video


@pytest.mark.parametrize("quarters", [0, 1, 2, -1])
def test_a_phones_video_is_turned_upright(tmp_path, quarters):
    upright = scene((1, 40), noise=0)
    stored = np.rot90(upright, -quarters).copy()
    path = write_video(tmp_path / "phone.mp4", [stored], rotation=90 * quarters)
    [frame] = open_video(str(path)).frames
    assert np.abs(frame.pixels()[..., 0] - upright.astype(int)).mean() < 3


@pytest.mark.parametrize("name", ["a.mp4", "concat:b.mkv", "b%03d.mkv", "c.ts", "d.h264"])
def test_times_count_from_the_start_of_any_file(tmp_path, name):
    video = open_video(str(write_video(tmp_path / name, [scene()] * 10, rate=25)))
    assert not video.live
    assert [frame.time for frame in video.frames] == pytest.approx(np.arange(10) / 25, abs=1e-3)


def test_a_relative_name_is_no_protocol(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_video(tmp_path / "concat:a.mkv", [scene()] * 2)
    assert len(list(open_video("concat:a.mkv").frames)) == 2


def test_metadata_that_is_not_utf_8_does_no_harm(tmp_path):
    path = write_video(tmp_path / "a.mp4", [scene()] * 2)
    data = path.read_bytes()
    assert data.count(b"VideoHandler") == data.count(b"Lavf") == 1
    path.write_bytes(
        data.replace(b"VideoHandler", b"Cam\xe9ra d'\xe9t\xe9").replace(b"Lavf", b"\xff" * 4)
    )
    assert len(list(open_video(str(path)).frames)) == 2


def test_a_file_on_a_web_server_is_not_live(tmp_path, web):
    data = write_video(tmp_path / "a.mkv", [scene()] * 6).read_bytes()

    def answer(request):
        request.send_response(200)
        request.send_header("Content-Length", str(len(data)))
        request.end_headers()
        request.wfile.write(data)

    video = open_video(web(answer))
    with closing(video.frames):
        assert (video.live, video.seconds, len(list(video.frames))) == (False, 1, 6)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("admin:secret@camera/stream", "No such file"),
        ("ftp://admin:secret@127.0.0.1/", "must begin with"),
        (__file__, "Invalid data|no video"),
        ("98", "Camera 98"),
    ],
)
def test_what_is_no_video_is_refused_without_its_password(source, cause):
    with pytest.raises(SourceError, match=cause) as caught:
        open_video(source)
    assert "secret" not in str(caught.value)
