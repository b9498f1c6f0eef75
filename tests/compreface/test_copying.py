"""`anylight import-compreface`. What it reads is the shared server's own side of the protocol."""

import pytest
from typer.testing import CliRunner

from anylight.cli import app
from anylight.client import compreface
from tests.compreface.replies import add
from tests.data import portrait_png
from tests.pictures import wall_png
from tests.servers import json_of


@pytest.fixture
def copy(server, faces, key, monkeypatch):
    monkeypatch.setattr(compreface, "_PAGE", 2)

    def run(source=server.url, key=key):
        line = ["import-compreface", source, "--url", server.url, "-c", f"{faces}-copy"]
        env = {"ANYLIGHT_API_KEY": server.key, "COMPREFACE_API_KEY": key}
        return CliRunner().invoke(app, line, env=env, catch_exceptions=False)

    return run


def test_it_copies_everything_once_and_names_what_it_cannot(server, faces, v1, copy):
    server.api.create(faces, "whole")
    for azimuth in (0, -20, 20):
        add(v1, "Ada / 佐藤", portrait_png(5, azimuth))
    json_of(v1.post("/subjects", json={"subject": "ben"}), 201)
    first = copy()
    assert (first.exit_code, first.stderr) == (0, "")
    assert "3 photos added" in first.stdout

    faceless = add(v1, "cleo", wall_png())
    again = copy()
    assert again.exit_code == 1
    assert "0 photos added, 3 already there, 1 refused" in again.stdout
    assert f"Refused cleo/{faceless}: No face" in again.stderr
    there = {"collection": f"{faces}-copy"}
    people = json_of(server.api.get("/people", params=there))["people"]
    assert {it["name"]: len(it["images"]) for it in people} == {
        "Ada / 佐藤": 3,
        "ben": 0,
        "cleo": 0,
    }
    assert server.api.recognise(portrait_png(5, 30), **there)["person"] == "Ada / 佐藤"
    assert json_of(v1.get("/faces"))["total_elements"] == 4


def test_a_fault_of_the_source_is_laid_at_its_door_and_nothing_is_made(server, faces, copy):
    for result, code, words in (
        (copy(key=None), 2, "COMPREFACE_API_KEY"),
        (copy(key="wrong"), 4, "COMPREFACE_API_KEY"),
        (copy(source=f"{server.url}/elsewhere"), 3, "not CompreFace"),
    ):
        assert (result.exit_code, words in result.stderr) == (code, True), result.stderr
    assert server.api.get(f"/collections/{faces}-copy").status_code == 404
