"""CompreFace's own Python SDK, against a real server."""

from uuid import UUID

import pytest
from compreface import CompreFace

from tests.data import portrait_png
from tests.pictures import side_by_side_png, wall_png

OPTIONS = {"limit": 0, "det_prob_threshold": 0.8, "face_plugins": "age,gender", "status": True}


@pytest.fixture
def sdk(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    return CompreFace(*server.url.rsplit(":", 1), OPTIONS)


def test_subjects_are_added_renamed_and_deleted(sdk, key):
    subjects = sdk.init_face_recognition(key).get_subjects()
    for name in ("ada", "Ben Ng", "佐藤"):
        assert subjects.add(name) == {"subject": name}
    assert subjects.add("ada")["code"] == 43
    assert subjects.update("Ben Ng", "ben") == {"updated": True}
    assert subjects.list() == {"subjects": ["ada", "ben", "佐藤"]}
    assert subjects.delete("佐藤") == {"subject": "佐藤"}
    assert subjects.delete("佐藤")["code"] == 42
    assert subjects.delete_all() == {"deleted": 2}
    assert subjects.list() == {"subjects": []}


def test_examples_are_added_recognised_verified_and_deleted(sdk, key):
    service = sdk.init_face_recognition(key)
    examples = service.get_face_collection()
    added = [examples.add(portrait_png(5, azimuth), "ada") for azimuth in (0, -20, 20)]
    first = added[0]["image_id"]
    assert UUID(first).version == 4
    assert examples.list()["faces"] == added

    reply = service.recognize(portrait_png(5, 30))
    [face] = reply["result"]
    assert sorted(face) == ["box", "subjects"]
    assert face["subjects"][0]["subject"] == "ada"
    assert face["subjects"][0]["similarity"] >= 0.99
    assert "detector" in reply["plugins_versions"]
    assert service.recognize(wall_png())["code"] == 28

    assert examples.verify(portrait_png(5, 10), first)["result"][0]["similarity"] >= 0.99
    assert examples.verify(portrait_png(8), first)["result"][0]["similarity"] < 0.4

    assert examples.delete(first) == added[0]
    assert examples.delete(first)["code"] == 44
    assert examples.delete_all("ada") == {"deleted": 2}
    assert service.get_subjects().list() == {"subjects": ["ada"]}
    assert service.recognize(portrait_png(5))["result"][0]["subjects"] == []


def test_faces_are_detected_and_verified_with_nobody_enrolled(sdk, key):
    pair = side_by_side_png(portrait_png(8), portrait_png(5, 10), 0.9)
    detect = sdk.init_face_detection(key).detect
    left, right = (face["box"] for face in detect(pair)["result"])
    assert left["x_min"] < left["x_max"] < right["x_min"]
    assert [face["box"] for face in detect(pair, {"limit": 1})["result"]] == [left]

    verify = sdk.init_face_verification(key).verify
    [result] = verify(portrait_png(5), pair)["result"]
    same, other = result["face_matches"]
    assert (same["box"], other["box"]) == (right, left)
    assert other["similarity"] < 0.4 < 0.99 <= same["similarity"]
    assert "box" in result["source_image_face"]
    assert verify(pair, pair)["code"] == 31
    assert verify(portrait_png(5), wall_png())["code"] == 28
