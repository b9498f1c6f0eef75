"""Getting the networks, doing without them, and sending nothing anywhere."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from anylight.networks.weights import SFACE, YUNET
from tests.data import MODELS, needs_networks, portrait_png
from tests.servers import PATIENCE, json_of, problem_of

WIRETAP = """
import sys

def refuse(event, arguments):
    address = arguments[1] if event in ("socket.connect", "socket.sendto") else None
    host = address[0] if isinstance(address, tuple) else None
    host = arguments[0] if event in ("socket.getaddrinfo", "socket.gethostbyname") else host
    telemetry = event == "import" and arguments[0].startswith("openvino_telemetry.")
    if host not in (None, "127.0.0.1") or telemetry:
        print("OUTSIDE", event, host, file=sys.stderr, flush=True)
        raise OSError("No outside connection is allowed.")

sys.addaudithook(refuse)
print("LISTENING IN", file=sys.stderr, flush=True)
"""


@contextmanager
def hub(contents):
    """A stand-in that serves `contents` by the hub's paths. It gives its URL and its requests."""
    files = {f"/{w.repository}/resolve/main/{w.filename}": data for w, data in contents.items()}
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append((self.command, self.path, self.headers.get("Authorization")))
            self.send_response(200 if self.path in files else 404)
            self.send_header("Content-Length", str(len(files.get(self.path, b""))))
            self.send_header("ETag", f'"{len(self.path)}"')
            self.send_header("X-Repo-Commit", "0" * 40)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(files.get(self.path, b""))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


@pytest.fixture
def use_hub(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub-cache"))
    monkeypatch.setenv("HF_TOKEN", "a-secret-of-the-users")
    monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "1000000000")  # People write this to mean "never".
    monkeypatch.setenv("no_proxy", "*")
    return lambda url: monkeypatch.setenv("HF_ENDPOINT", url)


def health(server):
    return json_of(server.api.get("/health"))


def refusal(server):
    assert server.process.wait(PATIENCE) == 1
    return " ".join(server.log.split())


@needs_networks
def test_the_first_start_fetches_the_files_and_later_ones_do_not(start_server, use_hub):
    with hub({weights: weights.read(MODELS) for weights in (YUNET, SFACE)}) as (url, requests):
        use_hub(url)
        server = start_server(networks="auto")
        assert health(server) == {"status": "ok", "networks": True}
        assert {(path.rpartition("/")[2], token) for _, path, token in requests} == {
            (weights.filename, None) for weights in (YUNET, SFACE)
        }
        server.stop()
        requests.clear()
        assert health(server.start())["networks"]
        assert requests == []
        server.stop()
        (server.data_dir / "models" / YUNET.filename).write_bytes(b"damaged")
        assert health(server.start())["networks"]


@pytest.mark.parametrize(
    ("contents", "cause"), [({}, "could not be fetched"), ({YUNET: b"other"}, "SHA-256")]
)
def test_without_the_files_it_serves_and_says_how_to_get_them(
    start_server, use_hub, contents, cause
):
    with hub(contents) as (url, _):
        use_hub(url)
        server = start_server(networks="auto")
    assert cause in " ".join(server.log.split())
    assert not health(server)["networks"]
    assert "ANYLIGHT_MODEL_DIR" in health(server)["notice"]
    server.api.enrol("ada", portrait_png(0))
    reply = json_of(server.api.upload("/recognize", portrait_png(0, 20, 10)))
    assert (reply["method"], reply["faces"][0]["person"]) == ("relit", "ada")
    problem_of(
        server.api.upload("/recognize", portrait_png(0), method="fused"), 409, "method_unavailable"
    )


def test_with_a_model_folder_nothing_is_fetched_and_on_never_runs_without(
    start_server, use_hub, tmp_path
):
    with hub({}) as (url, requests):
        use_hub(url)
        server = start_server(model_dir=tmp_path, networks="on", wait=False)
        assert YUNET.filename in refusal(server)
        assert requests == []


@needs_networks
@pytest.mark.slow
def test_a_database_drops_the_networks_only_when_asked(start_server, database_url, tmp_path):
    plain = start_server(database_url=database_url)
    plain.api.enrol("ada", portrait_png(0))
    probe = portrait_png(0, 20, 10)
    before = plain.api.recognise(probe)

    first, second = (start_server(database_url=database_url, model_dir=MODELS) for _ in range(2))
    assert first.api.recognise(probe) == second.api.recognise(probe)
    assert first.api.recognise(probe)["person"] == "ada"
    for reply in plain.api.get("/health"), plain.api.upload("/enroll", probe, person="ada"):
        problem_of(reply, 503, "other_release")
    assert plain.command("export", tmp_path / "all.zip").returncode == 0
    assert health(first)["networks"]

    lacking = start_server(
        database_url=database_url, model_dir=tmp_path, networks="auto", wait=False
    )
    assert "ANYLIGHT_NETWORKS=off" in refusal(lacking)
    assert start_server(database_url=database_url).api.recognise(probe) == before


@needs_networks
def test_starting_and_recognising_open_no_outside_connection(start_server, monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WIRETAP)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.delenv("CI", raising=False)  # OpenVINO's telemetry keeps quiet there.
    server = start_server(model_dir=MODELS)
    server.api.enrol("ada", portrait_png(0))
    assert server.api.recognise(portrait_png(0, 20, 10))["person"] == "ada"
    server.stop()
    assert "LISTENING IN" in server.log
    assert "OUTSIDE" not in server.log


@needs_networks
def test_the_demo_works_with_the_networks(networks_server):
    api = networks_server.api
    for probe in json_of(api.post("/demo"))["probes"]:
        reply = json_of(
            api.upload("/recognize", api.get(f"/demo/{probe}").content, collection="demo")
        )
        expected = None if probe == "stranger.png" else probe.partition("-")[0]
        assert (reply["method"], [face["person"] for face in reply["faces"]]) == (
            "fused",
            [expected],
        )


@needs_networks
def test_whole_framing_uses_no_network(networks_server, server):
    answers = []
    for api in networks_server.api, server.api:
        api.create("whole-either-way")
        api.enrol("ada", portrait_png(0), collection="whole-either-way")
        face = api.recognise(portrait_png(0, 20, 10), collection="whole-either-way")
        answers.append((face["confidence"], face["candidates"][0]["score"]))
    assert answers[0] == answers[1]
