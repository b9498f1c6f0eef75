"""Several processes on one database, and many callers at once."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import make_url

from tests.data import crop_png
from tests.pictures import noise_png
from tests.servers import answers, json_of, postgres_admin, problem_of
from tests.stored import checked_contents

RACES = {"person_not_found", "image_not_found", "svm_not_trained", "changed_meanwhile"}
"""The refusals that another caller's change can rightly bring about."""


def assert_each_sees_the_others_writes(first, second):
    def named(api, method="relit"):
        return api.recognise(crop_png(7, 10), method=method)["person"]

    first.create("default")
    second.enrol_head("ada", 5)
    for writer, reader in [(first, second), (second, first)]:
        assert named(reader) is None
        writer.enrol_head("ben", 7)
        assert named(reader) == "ben"
        json_of(writer.post("/train"))
        assert answers(reader, crop_png(7, 50)) == answers(writer, crop_png(7, 50))
        json_of(writer.patch("/people/ben", json={"name": "Benjamin"}))
        assert named(reader, "svm") == "Benjamin"
        writer.delete("/people/Benjamin")
        assert reader.names() == ["ada"]
        problem_of(reader.upload("/recognize", crop_png(7), method="svm"), 409, "svm_not_trained")


def work_at_random(api, seed):
    """Each name has one picture, so any answer can be checked, whatever the others are doing."""
    rng = random.Random(seed)
    for _ in range(25):
        number = rng.randrange(5)
        name, file = f"p{number}", noise_png(number)
        match rng.choice(["enrol", "enrol", "erase", "image", "train", "ask", "ask", "ask"]):
            case "enrol":
                reply = api.upload("/enroll", file, file + bytes([rng.randrange(3)]), person=name)
            case "erase":
                reply = api.delete(f"/people/{name}")
            case "image":
                if (reply := api.get(f"/people/{name}")).is_success:
                    reply = api.delete(f"/images/{reply.json()['images'][0]['id']}")
            case "train":
                reply = api.post("/train")
            case "ask":
                method = rng.choice(["relit", "pa_ransac", "svm"])
                if (reply := api.upload("/recognize", file, method=method)).is_success:
                    names = [each["person"] for each in reply.json()["faces"][0]["candidates"]]
                    assert name not in names[1:]
        assert reply.is_success or reply.json()["code"] in RACES, reply.text


def test_replicas_start_together_agree_and_bear_many_callers(start_server, database_url):
    replicas = [start_server(wait=False, database_url=database_url) for _ in range(2)]
    first, second = (replica.wait().api for replica in replicas)
    assert_each_sees_the_others_writes(first, second)
    first.delete("/people/ada")
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(work_at_random, [first, second] * 4, range(8)))
    assert first.names() == second.names() == sorted(checked_contents(database_url))


def test_workers_agree_and_share_their_metrics(start_server):
    server = start_server("--workers", 2)
    server.wait_for('"ready"', times=2)
    # Each call makes a new connection, which either worker may take.
    api = server.client(server.key, headers={"Connection": "close"})
    assert_each_sees_the_others_writes(api, api)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda _: api.get("/collections"), range(20)))
    sample = 'anylight_requests_total{method="GET",route="/collections",status="200"}'
    assert server.metrics()[sample] == 20
    assert server.stop() == 0


@pytest.mark.postgres
def test_a_replica_says_503_while_the_database_is_away_and_recovers(start_server, postgres_url):
    def reconnect(allowed):
        with postgres_admin() as admin:
            admin.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS {allowed}")
            admin.exec_driver_sql(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s",
                (name,),
            )

    name, api = make_url(postgres_url).database, start_server(database_url=postgres_url).api
    api.create("default")
    api.enrol_head("ada", 5)
    for _ in range(2):
        assert api.recognise(crop_png(5, 10))["person"] == "ada"
        reconnect(allowed=True)
    reconnect(allowed=False)
    for reply in (api.get("/health"), api.upload("/recognize", crop_png(5)), api.post("/train")):
        problem_of(reply, 503, "database_unavailable")
    reconnect(allowed=True)
    api.enrol("ben", crop_png(7))
    assert api.recognise(crop_png(7, 10))["person"] == "ben"
