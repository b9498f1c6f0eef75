"""Starting, stopping and starting again."""

import errno
import http.client
import json
import socket
from contextlib import closing
from urllib.parse import urlsplit

import httpx2
import pytest
from pydantic import ValidationError

from anylight.settings import Settings, stray_variables
from tests.data import crop_png
from tests.servers import PATIENCE, answers, json_of


def is_refused(address):
    with socket.socket() as caller:
        return caller.connect_ex((address.hostname, address.port)) == errno.ECONNREFUSED


def test_a_restart_gives_the_same_answers_with_no_training(start_server, database_url):
    server = start_server(database_url=database_url)
    server.api.create("default")
    for name, seed in {"ada": 5, "ben": 7, "cleo": 2}.items():
        server.api.enrol_head(name, seed)
    server.api.delete("/people/ben")
    json_of(server.api.post("/train"))
    before = answers(server.api, crop_png(5, 60, 20))
    assert server.stop() == 0
    assert answers(server.start().api, crop_png(5, 60, 20)) == before


@pytest.mark.parametrize("workers", [1, 2])
def test_a_stop_refuses_new_connections_and_lets_a_request_finish(start_server, workers):
    server = start_server("--workers", workers)
    server.wait_for('"ready"', times=workers)
    assert f"Database: {server.data_dir / 'anylight.db'}" in server.log
    server.api.create("default")
    form = httpx2.Request("POST", server.url, data={"person": "ada"}, files={"file": crop_png(5)})
    form.headers["X-API-Key"] = server.key
    address = urlsplit(server.url)
    with closing(http.client.HTTPConnection(address.netloc, timeout=PATIENCE)) as connection:
        connection.request("POST", "/enroll", form.read()[:100], dict(form.headers))
        json_of(server.api.get("/health"))
        server.process.terminate()
        server.wait_until(lambda: is_refused(address))
        connection.send(form.read()[100:])
        assert json.load(connection.getresponse())["image_count"] == 1
    assert server.process.wait(PATIENCE) == 0
    assert json.loads(server.log.splitlines()[-1])["message"] == "stopped"
    if workers == 1:  # Of two that close together, each may leave the log to the other.
        assert not list(server.data_dir.glob("*-wal"))


def test_of_two_servers_that_start_together_on_one_port_one_says_why_not(start_server):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    rivals = [start_server("--port", port, wait=False) for _ in range(2)]
    for rival in rivals:
        rival.wait_until(lambda rival=rival: rival.log.count("\n"))
    loser, winner = sorted(rivals, key=lambda rival: "starting on" in rival.log)
    assert "Address already in use" in loser.log
    assert loser.process.wait(PATIENCE) == 1
    assert winner.wait().api.names() == []


def test_a_port_in_use_is_one_clear_line(server):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = server.command("serve", "--port", taken.getsockname()[1])
    assert run.returncode == 1
    [line] = run.stderr.splitlines()
    assert "--port" in line


def test_a_wrong_setting_and_a_misspelt_one_are_named(start_server):
    server = start_server(wait=False, max_files="many", apikey="a secret")
    assert server.process.wait(PATIENCE) == 2
    assert "ANYLIGHT_MAX_FILES" in server.log
    assert "Did you mean ANYLIGHT_API_KEY?" in server.log
    assert "a secret" not in server.log


def test_stray_variables_are_found_and_those_of_kubernetes_are_not(monkeypatch):
    theirs = {"ANYLIGHT_PORT": "tcp://svc:80", "ANYLIGHT_SERVICE_HOST": "svc"}
    right = {"ANYLIGHT_URL": "u", "anylight_api_key": "k", "PATH": "/bin"}
    strays = {"ANYLIGHT_DB_URL": "ANYLIGHT_DATABASE_URL", "ANYLIGHT_WORKERS": None}
    monkeypatch.setattr("os.environ", theirs | right | dict.fromkeys(strays, "x"))
    assert stray_variables() == strays


@pytest.mark.parametrize(
    "settings",
    [{"api_key": "k", "door_key": " k"}, {"api_key": "  "}, {"allowed_hosts": "*.example"}],
)
def test_unsafe_settings_are_refused(settings):
    with pytest.raises(ValidationError):
        Settings(**settings)
