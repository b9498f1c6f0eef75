"""Collections, and the demo's."""

import uuid
from urllib.parse import quote

import pytest

from tests.pictures import noise_png
from tests.servers import json_of, problem_of


@pytest.mark.parametrize("ending", ["", " a/b 50% 佐藤"])
def test_a_collection_is_created_changed_listed_and_erased(server, ending):
    name = uuid.uuid4().hex + ending
    api, path = server.api, f"/collections/{quote(name, safe='')}"
    assert json_of(api.put(path), 201)["framing"] == "face"
    assert json_of(api.put(path, json={"framing": "whole"}))["framing"] == "whole"
    assert json_of(api.put(path, json={}))["framing"] == "whole"
    api.enrol("ada", noise_png(0), noise_png(1), collection=name)
    shown = json_of(api.get(path))
    assert (shown["people"], shown["images"], shown["svm"]) == (1, 2, "needs_training")
    listed = json_of(api.get("/collections"))["collections"]
    assert listed[0]["name"] == "default"
    assert shown in listed
    assert api.delete(path).status_code == 204
    problem_of(api.get(path), 404, "collection_not_found")


def test_framing_cannot_change_under_people(api, collection):
    api.enrol("ada", noise_png(0))
    path = f"/collections/{collection}"
    problem_of(api.put(path, json={"framing": "face"}), 409, "collection_not_empty")
    json_of(api.put(path, json={"framing": "whole"}))


def test_a_collection_made_again_remembers_nobody(api, collection):
    api.enrol("ada", noise_png(0))
    assert api.recognise(noise_png(0))["candidates"]
    api.delete(f"/collections/{collection}")
    api.create(collection)
    api.enrol("ben", noise_png(1))
    assert [each["person"] for each in api.recognise(noise_png(0))["candidates"]] == ["ben"]


def test_a_misspelt_collection_is_not_created(server):
    reply = server.api.upload("/enroll", noise_png(0), person="ada", collection="staf f")
    assert "PUT /collections/staf%20f" in problem_of(reply, 404, "collection_not_found")["detail"]


def test_erasing_the_default_collection_leaves_it_as_new(start_server):
    api = start_server().api
    new = json_of(api.get("/collections/default"))
    api.create("default")
    api.enrol("ada", noise_png(0))
    json_of(api.post("/train"))
    assert api.delete("/collections/default").status_code == 204
    assert json_of(api.get("/collections/default")) == new
    assert api.names() == []


def test_each_of_the_demos_probes_shows_whom_it_is_named_for(server):
    demo = json_of(server.api.post("/demo"))
    assert demo["collection"]["svm"] == "current"
    assert json_of(server.api.post("/demo")) == demo
    assert json_of(server.api.get("/demo"))["probes"] == demo["probes"]
    named = {
        filename: server.api.recognise(
            server.api.get(f"/demo/{filename}").content, collection="demo"
        )["person"]
        for filename in demo["probes"]
    }
    assert named.pop("stranger.png") is None
    assert named == {filename: filename.split("-")[0] for filename in named}
    problem_of(server.api.get("/demo/..%2Fapi-key"), 404, "probe_not_found")
