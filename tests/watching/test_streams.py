"""Live sources on loopback, which go away and come back."""

import os
import shutil
import socket
import subprocess
import threading
import time
from contextlib import closing, contextmanager, suppress

import av
import cv2
import pytest
import trustme

from anylight.watching.frames import jpeg
from anylight.watching.live import open_source
from tests.scenes import encoded, enrol_portraits, h264_stream, scene
from tests.servers import PATIENCE

RATE = 10
MOST_FRAMES = RATE * PATIENCE
CONFIGURATION = """
rtspAddress: 127.0.0.1:{port}
rtspTransports: [tcp]
rtmp: false
hls: false
webrtc: false
srt: false
authInternalUsers:
  - {{user: admin, pass: s3cret, permissions: [{{action: publish}}, {{action: read}}]}}
paths:
  door:
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def motion_jpeg(picture):
    """A camera's answer, which shows `picture()` until the caller leaves."""

    def answer(request):
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        with suppress(ConnectionError):
            for _ in range(MOST_FRAMES):
                data = jpeg(picture())
                head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(data)}\r\n\r\n"
                request.wfile.write(head.encode() + data + b"\r\n")
                time.sleep(1 / RATE)

    return answer


@contextmanager
def rtsp_camera(folder, port, picture, settings=""):
    if not (shutil.which("mediamtx") or os.environ.get("CI")):
        pytest.skip("needs mediamtx")
    (folder / "camera.yml").write_text(CONFIGURATION.format(port=port) + settings)
    stop = threading.Event()

    def publish():
        url = f"rtsp://admin:s3cret@127.0.0.1:{port}/door"
        for _ in range(10 * PATIENCE):
            with (
                suppress(av.FFmpegError),
                av.open(url, "w", "rtsp", options={"rtsp_transport": "tcp"}) as container,
            ):
                stream = h264_stream(container, picture, RATE)
                for _ in range(MOST_FRAMES):
                    container.mux(encoded(stream, picture))
                    if stop.wait(1 / RATE):
                        break
            if stop.wait(0.1):
                return

    with subprocess.Popen(["mediamtx", "camera.yml"], cwd=folder) as server:
        (publisher := threading.Thread(target=publish)).start()
        try:
            yield
        finally:
            server.kill()
            stop.set()
            publisher.join()


@pytest.mark.slow
def test_an_rtsp_stream_that_is_cut_and_restored(house, watch, tmp_path):
    port = free_port()
    with rtsp_camera(tmp_path, port, scene((1, 100))):
        running = watch(house, f"rtsp://admin:s3cret@127.0.0.1:{port}/door?token=s3cret")
        running.wait_until(lambda: running.people == ["ada"])
        refused = watch(house, f"rtsp://admin:s3cret-not@127.0.0.1:{port}/door").ended(1)
        warnings = running.log.count("Trying again")
    running.wait_until(lambda: running.log.count("Trying again") > warnings)
    with rtsp_camera(tmp_path, port, scene((2, 100))):
        running.wait_until(lambda: running.people == ["ada", "bob"])
        running.process.terminate()
        running.ended()
    assert "The camera is back." in running.log
    assert "refused the user name or the password" in refused.log
    assert "s3cret" not in running.log + refused.log + str(running.visits)
    assert running.visits[0]["start"] == pytest.approx(time.time(), abs=10 * PATIENCE)


@pytest.mark.slow
def test_a_camera_with_a_certificate_of_its_own_needs_insecure(house, watch, tmp_path):
    own = trustme.CA().issue_cert("camera.invalid")
    own.private_key_and_cert_chain_pem.write_to_path(tmp_path / "own.pem")
    address = f"127.0.0.1:{free_port()}"
    settings = f"rtspEncryption: optional\nrtspsAddress: {address}\n"
    settings += "rtspServerKey: own.pem\nrtspServerCert: own.pem\n"
    with rtsp_camera(tmp_path, free_port(), scene((1, 100)), settings):
        trusting = watch(house, f"rtsps://admin:s3cret@{address}/door", "--insecure")
        trusting.wait_until(lambda: trusting.people == ["ada"])
        wary = watch(house, f"rtsps://admin:s3cret@{address}/door")
        wary.wait_until(lambda: "or add --insecure" in wary.log)
    assert wary.people == []
    assert "s3cret" not in wary.log


def test_it_can_be_stopped_while_it_waits_for_a_silent_camera(house, watch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(PATIENCE)
        running = watch(house, f"rtsp://127.0.0.1:{silent.getsockname()[1]}/door")
        with silent.accept()[0] as connection:
            assert connection.recv(7) == b"OPTIONS"
            running.process.terminate()
            assert running.ended().log == ""


@pytest.mark.slow
def test_a_server_that_goes_away_is_waited_for(start_server, watch, web):
    server = start_server("--port", free_port())
    enrol_portraits(server.api, "default", ada=1, bob=2)
    shown = [scene((1, 100))]
    running = watch(server, web(motion_jpeg(lambda: shown[-1])))
    running.wait_until(lambda: running.people == ["ada"])
    server.stop()
    shown.append(scene((2, 100)))
    running.wait_until(lambda: "No server answers" in running.log)
    server.start()
    running.wait_until(lambda: running.people == ["ada", "bob"])
    assert "The server is back." in running.log


def test_a_slow_reader_gets_the_newest_frame_and_not_a_backlog(web):
    sent = []

    def counter():
        sent.append(len(sent))
        return cv2.add(scene(noise=0) * 0, min(len(sent), 255))

    video = open_source(web(motion_jpeg(counter)), print)
    assert video.live
    with closing(video.frames) as frames:
        numbers = (int(frame.pixels().mean()) for frame in frames if frame.pixels)
        taken = [next(numbers)]
        while len(sent) < taken[0] + 15:
            time.sleep(0.05)
        while taken[-1] < taken[0] + 12:
            taken.append(next(numbers))
    assert len(taken) < 8
