"""POST /enroll and the images that it stores."""

import hashlib
import io
import shlex
import uuid

import numpy as np
import pytest
from PIL import Image

from tests.data import crop_png, portrait_png
from tests.pictures import flat_png, pixels_of, side_by_side_png, wall_png
from tests.servers import json_of, problem_of


def advice_of(reply):
    return {advice["code"]: advice for advice in reply["advice"]}


@pytest.fixture
def faces(server):
    """The query for a new collection with the default framing."""
    server.api.create(name := uuid.uuid4().hex, "face")
    return {"collection": name}


def test_the_reply_describes_what_was_stored(api):
    reply = api.enrol("ada", ("front.png", crop_png(5)), ("left.png", crop_png(5, -20)))
    assert (reply["person"], reply["image_count"], reply["refused"]) == ("ada", 2, [])
    assert [(image["filename"], image["new"]) for image in reply["images"]] == [
        ("front.png", True),
        ("left.png", True),
    ]
    assert reply["images"][0]["sha256"] == hashlib.sha256(crop_png(5)).hexdigest()


def test_a_file_is_stored_once_however_often_it_is_sent(api):
    first = api.enrol("ada", crop_png(5), ("copy.png", crop_png(5)))
    assert [image["new"] for image in first["images"]] == [True, False]
    json_of(api.post("/train"))
    again = api.enrol("ada", crop_png(5))
    assert again["image_count"] == 1
    assert again["images"] == [first["images"][0] | {"new": False}]
    assert not json_of(api.post("/train"))["trained"]


def test_a_batch_keeps_its_good_files_and_names_each_bad_one(api):
    bad = {"empty.png": b"", "notes.jpg": b"not a picture", "cut.png": crop_png(5, 20)[:900]}
    reply = api.enrol("ada", *bad.items(), crop_png(5), ("black.png", flat_png(0)))
    assert reply["image_count"] == 1
    assert {file["filename"]: file["code"] for file in reply["refused"]} == {
        "empty.png": "empty_file",
        "notes.jpg": "not_an_image",
        "cut.png": "damaged_image",
        "black.png": "blank_image",
    }
    assert all(file["filename"] in file["reason"] for file in reply["refused"])


def test_a_batch_of_bad_files_creates_nobody(api):
    reply = api.upload("/enroll", b"", flat_png(90), person="ada")
    assert len(problem_of(reply, 422, "no_usable_file")["refused"]) == 2
    assert api.names() == []


def test_advice_says_which_photos_would_help(api):
    assert list(advice_of(api.enrol("ada", crop_png(5)))) == ["few_images"]
    assert api.enrol_head("ada", 5)["advice"] == []
    alike = api.enrol("ben", *(crop_png(7, azimuth) for azimuth in (0, 0.3, 0.6)))
    assert list(advice_of(alike)) == ["lit_alike"]
    assert alike["lights"] < 3


def test_a_second_name_for_one_face_is_pointed_out(api):
    api.enrol_head("ada", 5)
    assert "looks_like_someone_else" not in advice_of(api.enrol("ben", crop_png(7)))
    assert "looks_like_someone_else" not in advice_of(api.enrol("ada", crop_png(5, 10)))
    reply = api.enrol("ada again", crop_png(5, -10))
    advice = advice_of(reply)["looks_like_someone_else"]
    assert (advice["person"], advice["image_ids"]) == ("ada", [reply["images"][0]["id"]])


def test_an_image_of_somebody_else_needs_force_and_then_does_not_spoil_the_person(api):
    api.enrol_head("ada", 5)
    mixed = api.enrol("ada", ("mistake.png", crop_png(7)), ("harsh.png", crop_png(5, -70, 20)))
    assert [(one["filename"], one["code"]) for one in mixed["refused"]] == [
        ("mistake.png", "another_person")
    ]
    assert api.delete(f"/images/{mixed['images'][0]['id']}").status_code == 204
    reply = api.enrol("ada", ("mistake.png", crop_png(7)), force=True)
    [mistake] = reply["images"]
    advice = advice_of(reply)["unlike_other_images"]
    assert advice["image_ids"] == [mistake["id"]]
    assert "mistake.png" in advice["message"]
    assert api.recognise(crop_png(5, 50, 10))["person"] == "ada"
    assert api.recognise(crop_png(7, 15))["person"] is None
    assert api.delete(f"/images/{mistake['id']}").status_code == 204
    assert json_of(api.get("/people/ada"))["advice"] == []


def test_no_face_is_refused_with_a_call_that_works(server, faces):
    reply = server.api.upload("/enroll", ("vase.png", wall_png()), person="vase", **faces)
    detail = problem_of(reply, 422, "no_face")["detail"]
    assert detail.startswith("vase.png: No face")
    call = detail[detail.index("curl") : detail.index(" and add")]
    _, _, method, url, _, key, _, kind, _, body = shlex.split(call.replace("$KEY", server.key))
    headers = [header.split(": ") for header in (key, kind)]
    made = server.client().request(method, url, headers=headers, content=body)
    assert made.json()["framing"] == "whole"
    server.api.enrol("vase", wall_png(), collection=made.json()["name"])


def test_two_equal_faces_are_refused_with_their_boxes(server, faces):
    pair = side_by_side_png(portrait_png(5), portrait_png(7))
    reply = server.api.upload("/enroll", pair, person="ada", **faces)
    boxes = problem_of(reply, 422, "several_faces")["boxes"]
    assert sorted(box["x"] // 384 for box in boxes) == [0, 1]


def test_a_face_that_dominates_is_the_one_enrolled(server, faces):
    server.api.enrol("ada", side_by_side_png(portrait_png(5), portrait_png(7), 0.5), **faces)
    assert server.api.recognise(portrait_png(5, 15), **faces)["person"] == "ada"
    assert server.api.recognise(portrait_png(7, 15), **faces)["person"] is None


def test_an_image_is_served_whole_or_shrunk(api):
    path = f"/images/{api.enrol('ada', crop_png(5))['images'][0]['id']}"
    assert np.array_equal(pixels_of(api.get(path).content), pixels_of(crop_png(5)))
    assert Image.open(io.BytesIO(api.get(path, params={"max_side": 48}).content)).size == (42, 48)


def test_an_image_belongs_to_its_collection(server, api):
    path = f"/images/{api.enrol('ada', crop_png(5))['images'][0]['id']}"
    for method in ("GET", "DELETE"):
        reply = api.request(method, path, params={"collection": "default"})
        problem_of(reply, 404, "image_not_found")
    assert server.api.get(path).is_success


def test_the_last_image_takes_its_person_with_it(api):
    first, second = api.enrol("ada", crop_png(5), crop_png(5, 20))["images"]
    api.delete(f"/images/{first['id']}")
    assert [image["id"] for image in json_of(api.get("/people/ada"))["images"]] == [second["id"]]
    problem_of(api.get(f"/images/{first['id']}"), 404, "image_not_found")
    api.delete(f"/images/{second['id']}")
    assert api.names() == []


def test_a_preview_is_a_picture_that_browsers_show(api):
    reply = api.upload("/preview", b"P5 2 1 255\n\x00\xff")
    assert reply.headers["content-type"] == "image/png"
    assert pixels_of(reply.content).tolist() == [[0, 255]]
