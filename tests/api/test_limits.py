"""Input past a limit is refused at once, and overload is answered instead of queued."""

import http.client
import json
import resource
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import httpx2
import pytest
from filelock import FileLock

from tests.data import portrait_png
from tests.pictures import noise_png, side_by_side_png
from tests.servers import PATIENCE, json_of, problem_of

BODY_BYTES = 1_000_000
FILE_BEGINS = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'


@pytest.fixture(scope="module")
def strict(start_module_server):
    server = start_module_server(
        max_body_bytes=BODY_BYTES,
        max_pixels=400_000,
        max_files=3,
        max_faces=1,
        max_images_per_person=2,
        max_name_length=10,
        upload_timeout=3,
        threads=1,
        max_queue=1,
    )
    server.api.create("whole")
    return server


def answer_to_unfinished(server, *chunks, path="/recognize", length=None):
    """The status and code that a request gets although its body never ends."""
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=PATIENCE)
    with closing(connection):
        connection.putrequest("POST", path)
        connection.putheader("Content-Type", "multipart/form-data; boundary=b")
        size = ("Content-Length", length) if length else ("Transfer-Encoding", "chunked")
        connection.putheader(*size)
        connection.putheader("X-API-Key", server.key)
        connection.endheaders()
        for chunk in chunks:
            connection.send(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        problem = json.load(connection.getresponse())
    return problem["status"], problem["code"]


def test_a_declared_size_is_refused_before_any_of_it_is_sent(strict):
    assert answer_to_unfinished(strict, length=BODY_BYTES + 1) == (413, "body_too_large")


def test_a_client_that_sends_it_all_regardless_still_gets_the_refusal(strict):
    problem_of(strict.api.upload("/recognize", bytes(30 * BODY_BYTES)), 413, "body_too_large")


def test_a_chunked_body_is_refused_as_it_passes_the_limit(strict):
    for _ in range(4):  # More than a process may hold at once, so each must be let go.
        answer = answer_to_unfinished(strict, FILE_BEGINS, bytes(BODY_BYTES))
        assert answer == (413, "body_too_large")


def test_a_file_too_many_is_refused_as_it_begins(strict):
    answer = answer_to_unfinished(strict, *[FILE_BEGINS + b"x\r\n"] * 4, path="/enroll")
    assert answer == (413, "too_many_files")


def test_a_stalled_upload_is_given_up(strict):
    assert answer_to_unfinished(strict, FILE_BEGINS) == (408, "upload_stalled")


def test_headers_that_never_end_are_cut_off(strict):
    address = urlsplit(strict.url)
    with socket.create_connection((address.hostname, address.port), PATIENCE) as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\nCookie: ".ljust(64 * 2**10 + 1, b"x"))
        assert connection.recv(100).startswith(b"HTTP/1.1 400")


def test_pixels(strict):
    problem_of(strict.api.upload("/recognize", noise_png(0, 633)), 413, "too_many_pixels")
    json_of(strict.api.upload("/recognize", noise_png(0, 632)))


def test_faces(strict):
    pair = side_by_side_png(portrait_png(5), portrait_png(7))
    problem_of(strict.api.upload("/recognize", pair), 413, "too_many_faces")


def test_images_a_person(strict):
    reply = strict.api.enrol("ada", *map(noise_png, range(3)), collection="whole")
    assert reply["image_count"] == 2
    assert [file["code"] for file in reply["refused"]] == ["too_many_images"]
    assert strict.api.enrol("ada", noise_png(0), collection="whole")["image_count"] == 2


def test_name_length(strict):
    whole = {"collection": "whole"}
    strict.api.enrol("e\u0301" * 10, noise_png(0), **whole)
    for reply in (
        strict.api.upload("/enroll", noise_png(0), person="x" * 11, **whole),
        strict.api.patch(f"/people/{'é' * 10}", params=whole, json={"name": "x" * 11}),
        strict.api.put(f"/collections/{'x' * 11}"),
    ):
        problem_of(reply, 422, "name_too_long")


def test_overload_is_answered_with_retry_after_while_health_stays_up(strict):
    def call(number):
        return strict.api.upload("/recognize", picture) if number % 4 else strict.api.get("/health")

    picture = noise_png(0, 632)  # Slow, as every sweep for a face comes to nothing.
    with ThreadPoolExecutor(12) as threads:
        replies = list(threads.map(call, range(16)))
    assert all(reply.is_success for reply in replies[::4])
    assert {reply.status_code for reply in replies} == {200, 503}
    for reply in replies:
        if not reply.is_success:
            problem_of(reply, 503, "overloaded")
            assert int(reply.headers["retry-after"]) > 0
    json_of(strict.api.upload("/recognize", picture))


def test_work_whose_caller_has_left_is_dropped(start_server):
    server = start_server(threads=1, max_queue=2)
    server.api.create("default")
    netloc, key = urlsplit(server.url).netloc, {"X-API-Key": server.key}

    def send(person):
        form = httpx2.Request(
            "POST", server.url, data={"person": person}, files={"file": noise_png(0)}
        )
        connection = http.client.HTTPConnection(netloc, timeout=PATIENCE)
        connection.request("POST", "/enroll", form.read(), dict(form.headers) | key)
        json_of(server.api.get("/health"))  # By its answer, the form has been read too.
        return connection

    # The one thread for writes stays busy for as long as this lock is held.
    with FileLock(server.data_dir / "anylight.db-lock"):
        stayed = [send("first")]
        for left in range(1, 5):  # More than the queue holds, so each must give up its place.
            send("left").close()
            server.wait_for('"disconnected"', times=left)
        stayed.append(send("second"))
    for connection in stayed:
        with closing(connection):
            assert connection.getresponse().status == 201
    assert server.api.names() == ["first", "second"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_vast_input_is_refused_within_caps_on_memory_and_time(start_server):
    server = start_server()
    json_of(server.api.upload("/recognize", noise_png(0)))
    cap = server.memory("VmData") + 400 * 2**20
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
    seconds = int(server.cpu_seconds()) + 20
    resource.prlimit(server.process.pid, resource.RLIMIT_CPU, (seconds, seconds))

    def send(*chunks):
        return answer_to_unfinished(server, *chunks, path="/enroll")

    vast_picture = b"P5 60000 60000 255\n" + bytes(1000)
    problem_of(server.api.upload("/recognize", vast_picture), 413, "too_many_pixels")
    assert answer_to_unfinished(server, length=10**12) == (413, "body_too_large")
    assert send(FILE_BEGINS, *[bytes(2**20)] * 256) == (413, "body_too_large")
    assert send(b"--b\r\nX: " + b"x" * 100_000) == (400, "malformed_form")
    name = b'--b\r\nContent-Disposition: form-data; name="person"\r\n\r\n'
    assert send((name + b"x\r\n") * 1000) == (422, "repeated_field")
    assert send(name, b"x" * 100_000) == (413, "field_too_large")
    json_of(server.api.upload("/recognize", noise_png(0)))
