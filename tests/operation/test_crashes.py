"""An acknowledged write survives a kill, and a full disk leaves the old state."""

import hashlib
import random
import resource
import sys
import threading
from contextlib import suppress

import httpx2
import pytest

from tests.pictures import noise_png
from tests.servers import json_of, problem_of
from tests.stored import checked_contents


def write_until_killed(api, rng, states):
    """`states` ends as the last one acknowledged, and the one that the last request would give."""
    with suppress(httpx2.TransportError):
        while True:
            now = states[-1]
            name = rng.choice("abcdef")
            own, others = now.get(name, set()), {k: v for k, v in now.items() if k != name}
            step = rng.choice(["enrol", "image", "person", "train"] if own else ["enrol"])
            if step == "enrol":
                files = [noise_png(rng.getrandbits(32)) for _ in range(rng.randint(1, 2))]
                hashes = {hashlib.sha256(file).hexdigest() for file in files}
                states.append(others | {name: own | hashes})
                api.enrol(name, *files)
            elif step == "image":
                image = rng.choice(json_of(api.get(f"/people/{name}"))["images"])
                left = own - {image["sha256"]}
                states.append(others | {name: left} if left else others)
                assert api.delete(f"/images/{image['id']}").status_code == 204
            elif step == "person":
                states.append(others)
                assert api.delete(f"/people/{name}").status_code == 204
            else:
                json_of(api.post("/train"))
            del states[:-1]


@pytest.mark.parametrize("kills", [2, pytest.param(100, marks=pytest.mark.slow)])
def test_kills_at_random_moments_lose_nothing(start_server, tmp_path, kills):
    url, rng, contents = f"sqlite:///{tmp_path}/anylight.db", random.Random(kills), {}
    server = start_server(database_url=url)
    server.api.create("default")
    for round_ in range(kills):
        if round_:
            server.start()
        # The first enrolment and training load libraries, which would take up every round.
        server.api.create("warm")
        for name in "ab":
            server.api.enrol(name, noise_png(rng.getrandbits(32)), collection="warm")
        json_of(server.api.post("/train", params={"collection": "warm"}))
        server.api.delete("/collections/warm")
        killer = threading.Timer(rng.uniform(0.05, 0.8), server.process.kill)
        killer.start()
        write_until_killed(server.api, rng, states := [contents])
        killer.join()
        assert server.stop() == -9
        contents = checked_contents(url)
        assert contents in states


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process")
def test_a_full_disk_is_named_and_leaves_the_old_state(start_server, tmp_path):
    def limit_files(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    url = f"sqlite:///{tmp_path}/anylight.db"
    server = start_server(database_url=url)
    api = server.api
    api.create("default")
    api.enrol("ada", noise_png(0))
    before = checked_contents(url)

    limit_files(300_000)
    reply = api.upload("/enroll", noise_png(1, 800), person="ben")
    assert "Nothing was changed" in problem_of(reply, 507, "storage_full")["detail"]
    assert api.names() == ["ada"]
    assert api.recognise(noise_png(0))["candidates"][0]["person"] == "ada"
    assert checked_contents(url) == before

    limit_files(resource.RLIM_INFINITY)
    api.enrol("ben", noise_png(1, 800))
    assert sorted(checked_contents(url)) == ["ada", "ben"]
