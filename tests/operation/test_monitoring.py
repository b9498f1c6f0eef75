"""Metrics and logs."""

import json
import sqlite3
from contextlib import closing

from tests.data import crop_png
from tests.servers import problem_of


def test_metrics_count_routes_outcomes_and_size_and_name_nobody(server, api, collection):
    before = server.metrics()
    api.enrol("Private Name", crop_png(5), crop_png(5, 20))
    api.recognise(crop_png(5, 10))
    api.recognise(crop_png(8))
    api.get("/people/Private Other")
    api.get("/Private")
    after = server.metrics()
    for sample, growth in {
        'anylight_request_duration_seconds_count{method="POST",route="/recognize"}': 2,
        'anylight_requests_total{method="GET",route="/people/{person}",status="404"}': 1,
        'anylight_decisions_total{method="relit",outcome="named"}': 1,
        'anylight_decisions_total{method="relit",outcome="no_match"}': 1,
        "anylight_people": 1,
        "anylight_images": 2,
    }.items():
        assert after[sample] - before.get(sample, 0) == growth, sample
    assert not [sample for sample in after if "Private" in sample or collection in sample]


def test_a_request_has_one_line_in_the_log_under_its_id(server):
    kept = server.api.get("/people/nobody", headers={"X-Request-ID": "from-the-proxy"})
    replaced = server.api.get("/people", headers={"X-Request-ID": 'a" b'})
    server.api.get("/health")
    assert kept.headers["x-request-id"] == "from-the-proxy"
    assert replaced.headers["x-request-id"].isalnum()
    lines = [json.loads(line) for line in server.log.splitlines()[4:]]
    [line] = [line for line in lines if line.get("request_id") == "from-the-proxy"]
    assert (line["method"], line["status"], line["code"]) == ("GET", 404, "person_not_found")


def test_a_fault_shows_its_traceback_in_the_log_alone(start_server):
    server = start_server()
    server.api.create("default")
    server.api.enrol("ada", crop_png(5))
    with closing(sqlite3.connect(server.data_dir / "anylight.db")) as database, database:
        database.execute("UPDATE models SET arrays = x'00'")
    reply = server.api.get("/people/ada")
    request_id = problem_of(reply, 500, "internal_error")["request_id"]
    assert ".py" not in reply.text
    assert any(request_id in line and "Traceback" in line for line in server.log.splitlines())
