"""Who may call. Foreign hosts and origins here are header values, sent to our own server."""

import asyncio
import re
import stat

import httpx2
import pytest

from anylight.api.app import create_app
from anylight.settings import Settings
from tests.data import crop_png
from tests.servers import PATIENCE, json_of, problem_of

KEY, DOOR_KEY = "the owner's key", "the door's key"


@pytest.fixture(scope="module")
def locked(start_module_server):
    server = start_module_server(api_key=KEY, door_key=DOOR_KEY, log_level="debug")
    server.api.create("default")
    server.api.enrol_head("ada", 5)
    return server


def calls(server):
    """Every call that the manual lists."""
    for path, methods in json_of(server.api.get("/openapi.json"))["paths"].items():
        yield from ((method.upper(), re.sub(r"{\w+}", "ada", path)) for method in methods)


def test_its_own_pages_may_call_under_any_loopback_name(server):
    for host in ("localhost:8000", "127.0.0.1", "[::1]:8000"):
        headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
        json_of(server.api.get("/people", headers=headers))


@pytest.mark.parametrize(
    ("header", "value", "code"),
    [
        ("Host", "other.example", "foreign_host"),
        ("Host", "localhost.other.example", "foreign_host"),
        ("Host", "127.0.0.1.other.example:8000", "foreign_host"),
        ("Host", "[", "foreign_host"),
        ("Origin", "https://other.example", "foreign_origin"),
        ("Origin", "http://localhost:3000", "foreign_origin"),
        ("Origin", "null", "foreign_origin"),
        ("Sec-Fetch-Site", "cross-site", "foreign_origin"),
        ("Sec-Fetch-Site", "same-site", "foreign_origin"),
    ],
)
def test_a_page_of_another_site_is_refused_on_every_call(server, header, value, code):
    for method, path in set(calls(server)) - {("GET", "/health")}:
        reply = server.api.request(method, path, headers={header: value})
        problem_of(reply, 403, code)
        assert "access-control-allow-origin" not in reply.headers


def test_loopback_needs_the_key_as_a_proxy_looks_no_different(server):
    nobody = server.client()
    for method, path in set(calls(server)) - {("GET", "/health")}:
        problem_of(nobody.request(method, path), 401, "key_required")
    assert server.command("key").stdout.strip() == server.key
    assert server.key not in server.log


def test_no_key_opens_it_to_this_machine_but_not_to_other_sites(start_server):
    anyone = (server := start_server("--no-key")).client()
    json_of(anyone.get("/people"))
    problem_of(anyone.get("/people", headers={"Host": "other.example"}), 403, "foreign_host")
    problem_of(anyone.get("/people", headers={"Origin": "null"}), 403, "foreign_origin")
    assert server.key is None


@pytest.mark.parametrize(
    "settings",
    [{"host": "0.0.0.0"}, {"api_key": "k"}, {"door_key": "k"}, {"allowed_hosts": "faces.example"}],
)
def test_no_key_is_refused_where_others_are_meant_to_call(start_server, settings):
    server = start_server("--no-key", wait=False, **settings)
    assert server.process.wait(PATIENCE) == 2
    assert server.log.startswith("--no-key")


def test_what_is_added_to_the_application_is_closed():
    app, reached, sent = create_app(Settings(door_key=DOOR_KEY), KEY), [], []

    async def mounted(scope, _receive, send):
        reached.append(scope["type"])
        await send({"type": "http.response.start", "status": 204, "headers": []})
        await send({"type": "http.response.body"})

    async def with_state(scope, receive, send):
        await app(scope | {"state": {}}, receive, send)

    async def note(message):
        sent.append(message["type"])

    async def call():
        transport = httpx2.ASGITransport(with_state)
        async with httpx2.AsyncClient(transport=transport, base_url="http://localhost") as client:
            for key, status in {"": 401, DOOR_KEY: 403, KEY: 204}.items():
                for path in ("/new/", "/health/new", "/recognize/new"):
                    reply = await client.get(path, headers={"X-API-Key": key})
                    assert reply.status_code == status
        await with_state({"type": "websocket", "path": "/new/", "headers": []}, None, note)

    for path in ("/new", "/health", "/recognize"):
        app.mount(path, mounted)
    asyncio.run(call())
    assert (reached, sent) == (["http"] * 3, ["websocket.close"])


def test_every_call_but_health_needs_the_key(locked):
    nobody, guesser = locked.client(), locked.client(KEY[:-1])
    for method, path in set(calls(locked)) - {("GET", "/health")}:
        refusal = problem_of(nobody.request(method, path), 401, "key_required")
        assert "anylight key" in refusal["detail"]
        problem_of(guesser.request(method, path), 401, "wrong_key")
    problem_of(nobody.get("/people", headers={"X-API-Key": b"\xff"}), 401, "wrong_key")
    json_of(nobody.get("/health", headers={"Host": "pod.example"}))


def test_another_address_gets_a_key_that_lasts_and_is_never_logged(start_server):
    server = start_server("--host", "0.0.0.0")
    assert "anylight key" in server.log
    problem_of(server.client().get("/people"), 401, "key_required")
    key = server.command("key").stdout.strip()
    assert len(key) >= 32
    server.stop()
    json_of(server.start().client(key).get("/people", headers={"Host": "faces.example"}))
    assert key not in server.log
    for path in (server.data_dir, *server.data_dir.iterdir()):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path


def test_allowed_hosts_admit_a_proxy(start_server):
    server = start_server(allowed_hosts="https://Faces.example:8443, door.example")
    problem_of(server.client().get("/people"), 401, "key_required")
    api = server.client(server.command("key").stdout.strip())
    json_of(api.get("/people", headers={"Host": "door.example"}))
    json_of(api.get("/people", headers={"Origin": "https://faces.example:8443"}))
    problem_of(api.get("/people", headers={"Host": "other.example"}), 403, "foreign_host")


def test_the_door_key_may_only_recognise_track_and_verify(locked):
    door = locked.client(DOOR_KEY)
    allowed = {("GET", "/health"), ("POST", "/recognize"), ("POST", "/track"), ("POST", "/verify")}
    for method, path in set(calls(locked)) - allowed:
        problem_of(door.request(method, path), 403, "door_key")
    for option in ({"explain": True}, {"top_k": 1}, {"min_confidence": 0.5}):
        problem_of(door.upload("/recognize", crop_png(5), **option), 403, "door_key")
    lowered = door.upload("/verify", crop_png(5), person="ada", min_confidence=0)
    problem_of(lowered, 403, "door_key")


def test_the_door_gets_the_decision_alone(locked):
    door = locked.client(DOOR_KEY)
    face = door.recognise(crop_png(5, 30))
    assert (face["person"], sorted(face)) == ("ada", ["box", "confidence", "person", "person_id"])
    stranger = door.upload("/recognize", crop_png(8))
    assert "ada" not in stranger.text
    assert stranger.json()["faces"][0]["confidence"] == 0
    assert json_of(door.upload("/verify", crop_png(5, 30), person="ada"))["match"]
    enrolled, absent = (door.upload("/verify", crop_png(8), person=name) for name in ("ada", "eve"))
    assert json_of(enrolled) == json_of(absent)


def test_the_log_holds_no_key_name_or_image(locked):
    locked.api.enrol("Private Name", ("private.png", crop_png(7)))
    locked.api.get("/people/Private Name", params={"private": KEY})
    locked.client(DOOR_KEY).upload("/recognize", b"private bytes")
    locked.api.get("/private")
    assert '"route": "/people/{person}"' in locked.log
    for secret in (KEY, DOOR_KEY, "Private", "private", "PNG"):
        assert secret not in locked.log
