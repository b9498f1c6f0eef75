"""Which key opens what in CompreFace's protocol, and the limits on its bodies."""

import re
from base64 import b64encode

import pytest

from anylight.api.compreface import examples, looking, subjects
from anylight.api.keys import for_collection
from tests.compreface.replies import add, error_of
from tests.data import crop_png
from tests.pictures import noise_png
from tests.servers import json_of, problem_of

KEY, DOOR_KEY = "the owner's key", "the door's key"
V1 = "/api/v1/recognition"
CALLS = [
    (method, re.sub(r"{\w+}", "ada", route.path_format))
    for group in (examples, looking, subjects)
    for route in group.router.routes
    for method in route.methods
    if "{key}" not in route.path_format
]


@pytest.fixture(scope="module")
def locked(start_module_server):
    server = start_module_server(
        api_key=KEY, door_key=DOOR_KEY, max_body_bytes=1_000_000, max_pixels=100_000
    )
    for collection, name in ("default", "ada"), ("café", "ben"):
        server.api.create(collection)
        server.api.enrol_head(name, 5, collection=collection)
    return server


def test_every_call_needs_a_key_and_the_door_may_only_recognise(locked):
    nobody, guesser = locked.client(), locked.client(for_collection("guess", "default"))
    doors = locked.client(DOOR_KEY), locked.client(for_collection(DOOR_KEY, "café"))
    assert len(CALLS) > 15
    for call in CALLS:
        error_of(nobody.request(*call), 401, 20)
        error_of(guesser.request(*call), 401, 10)
        if call != ("POST", f"{V1}/recognize"):
            assert all("door key" in error_of(door.request(*call), 403, 0) for door in doors)


def test_the_door_hears_of_nobody_who_is_not_named(locked):
    door = locked.client(locked.command("key", "--door", "-c", "café").stdout.strip())
    named, stranger = (door.upload(f"{V1}/recognize", crop_png(seed, 10)) for seed in (5, 8))
    assert [each["subject"] for each in json_of(named)["result"][0]["subjects"]] == ["ben"]
    assert json_of(stranger)["result"][0]["subjects"] == []


def test_a_collections_key_opens_nothing_else(locked):
    key = locked.command("key", "--collection", "café").stdout.strip()
    keyed = locked.client(key)
    assert json_of(locked.api.get(f"{V1}/subjects")) == {"subjects": ["ada"]}
    assert json_of(keyed.get(f"{V1}/subjects")) == {"subjects": ["ben"]}
    problem_of(keyed.get("/people"), 401, "wrong_key")
    renamed = locked.client(key.replace("café".encode().hex(), b"default".hex()))
    error_of(renamed.get(f"{V1}/subjects"), 401, 10)
    error_of(locked.client(for_collection(KEY, "absent")).get(f"{V1}/subjects"), 404, 10)

    others = json_of(locked.api.get(f"{V1}/faces"))["faces"][0]["image_id"]
    assert keyed.get(f"{V1}/faces/{others}/img").content == b""
    error_of(keyed.delete(f"{V1}/faces/{others}"), 404, 44)
    error_of(keyed.upload(f"{V1}/faces/{others}/verify", crop_png(5)), 404, 44)


def test_a_link_shows_an_image_on_any_site_and_its_key_is_not_logged(server, faces, key, v1):
    server.api.create(faces, "whole")
    image = add(v1, "ada", noise_png(0))
    browser = server.client(headers={"Sec-Fetch-Site": "cross-site"})
    shown = browser.get(f"/api/v1/static/{key}/images/{image}")
    assert shown.content == v1.get(f"/faces/{image}/img").content != b""
    assert shown.headers["cross-origin-resource-policy"] == "cross-origin"
    error_of(browser.get(f"/api/v1/static/wrong/images/{image}"), 401, 10)
    assert key not in server.log


def test_the_limits_hold_for_base64_and_raw_bodies(locked):
    raw = {"content-type": "image/png"}
    for file, words in (bytes(1_000_001), "1,000,000 bytes"), (noise_png(0, 320), "smaller"):
        as_text = {"file": b64encode(file).decode()}
        for _ in range(3):  # More than a process may hold at once, so each must be let go.
            assert words in error_of(locked.api.post(f"{V1}/recognize", json=as_text), 413, 0)
            chunked = locked.api.post("/recognize", content=iter([file]), headers=raw)
            assert words in json_of(chunked, 413)["detail"]
