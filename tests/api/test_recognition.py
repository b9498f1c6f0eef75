"""POST /recognize, /verify, /clean and /train."""

import math
import uuid
from base64 import b64decode

import numpy as np
import pytest

from anylight.imaging.views import png
from tests.data import crop_png, portrait_png
from tests.pictures import flat_png, noise_png, pixels_of, side_by_side_png, wall_png
from tests.servers import json_of, problem_of

METHODS = ["relit", "pa_ransac", "svm"]
HEADS = {"ada": 5, "ben": 7, "cleo": 2}
STRANGER = 8
VIEWS = ["input", "projection", "cleaned", "noise_mask"]


@pytest.fixture(scope="module")
def crops(server):
    """The query for three people, enrolled from crops and trained."""
    server.api.create(name := uuid.uuid4().hex)
    for person, seed in HEADS.items():
        server.api.enrol_head(person, seed, collection=name)
    json_of(server.api.post("/train", params={"collection": name}))
    return {"collection": name}


@pytest.fixture(scope="module")
def portraits(server):
    """The same people, with the default framing."""
    server.api.create(name := uuid.uuid4().hex, "face")
    for person, seed in HEADS.items():
        server.api.enrol(person, portrait_png(seed), collection=name)
    return {"collection": name}


def covered(seed):
    """A crop with a white patch, and where the patch is."""
    pixels, patch = pixels_of(crop_png(seed, 10, 5)), np.zeros((192, 168), bool)
    patch[100:170, 20:100] = True
    return png(np.where(patch, 255, pixels).astype(np.uint8)), patch


@pytest.mark.parametrize("method", METHODS)
def test_each_method_names_the_person_and_ranks_everybody(server, crops, method):
    reply = json_of(server.api.upload("/recognize", crop_png(7, 35, 10), method=method, **crops))
    [face] = reply["faces"]
    assert reply["method"] == method
    assert face["box"] == {"x": 0, "y": 0, "width": 168, "height": 192}
    assert face["person"] == face["candidates"][0]["person"] == "ben"
    assert face["confidence"] >= 0.99
    assert "reason" not in face
    assert sorted(each["person"] for each in face["candidates"]) == list(HEADS)
    scores = [each["score"] for each in face["candidates"]]
    assert scores == sorted(scores, reverse=True)
    assert all(("support" in each) == (method == "pa_ransac") for each in face["candidates"])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("picture", ["stranger", "noise", "nearly black"])
def test_nobody_is_unknown_with_a_reason_and_still_ranked(server, crops, method, picture):
    file = {
        "stranger": crop_png(STRANGER, 15),
        "noise": noise_png(0),
        "nearly black": png(np.eye(64, dtype=np.uint8)),
    }[picture]
    face = server.api.recognise(file, method=method, **crops)
    assert face["person"] is None
    assert face["reason"]
    assert [math.isfinite(each["score"]) for each in face["candidates"]] == [True] * 3


def test_the_default_is_relit_and_the_options_take_effect(server, crops):
    stranger = crop_png(STRANGER, 15)
    assert json_of(server.api.upload("/recognize", stranger, **crops))["method"] == "relit"
    face = server.api.recognise(stranger, top_k=1, min_confidence=0, **crops)
    assert [each["person"] for each in face["candidates"]] == [face["person"]]


@pytest.mark.parametrize("method", METHODS)
def test_explain_draws_over_the_box(server, crops, method):
    file, patch = covered(5)
    assert "noise_mask" not in server.api.recognise(file, method=method, **crops)
    face = server.api.recognise(file, method=method, explain=True, **crops)
    assert pixels_of(b64decode(face["reconstruction"])).shape == patch.shape
    mask = pixels_of(b64decode(face["noise_mask"])) > 127
    assert mask[patch].mean() > 2 * mask[~patch].mean()
    assert [(cue["cue"], cue["person"]) for cue in face["cues"]] == [("relit", "ada")]


@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_constant_image_has_no_face(server, crops, portraits, level):
    for query, code in [(crops, "blank_image"), (portraits, "no_face")]:
        assert json_of(server.api.upload("/recognize", flat_png(level), **query))["faces"] == []
        verdict = json_of(server.api.upload("/verify", flat_png(level), person="ada", **query))
        assert (verdict["match"], verdict["confidence"], verdict["box"]) == (False, 0, None)
        problem_of(server.api.upload("/clean", flat_png(level), **query), 422, code)


def test_faces_come_largest_first_and_a_wall_has_none(server, portraits):
    pair = side_by_side_png(portrait_png(5, 10), portrait_png(7, 10), 0.6)
    faces = json_of(server.api.upload("/recognize", pair, **portraits))["faces"]
    assert [face["person"] for face in faces] == ["ada", "ben"]
    assert json_of(server.api.upload("/recognize", wall_png(), **portraits))["faces"] == []


def test_somebody_enrolled_vouches_for_a_face_too_hidden_to_enrol(server, portraits):
    def hidden(columns):
        pixels = pixels_of(crop_png(5, 10)).copy()
        pixels[:, :columns] = pixels_of(noise_png(0, 192))[:, :columns]
        return png(pixels)

    def refused(file):
        return not server.api.upload("/enroll", file, person="ada", collection=empty).is_success

    server.api.create(empty := uuid.uuid4().hex, "face")
    file = next(filter(refused, map(hidden, range(60, 168, 8))))
    assert server.api.recognise(file, **portraits)["person"] == "ada"
    assert json_of(server.api.upload("/verify", file, person="ada", **portraits))["match"]
    assert json_of(server.api.upload("/clean", file, **portraits))["person"] == "ada"


def test_an_empty_collection_answers_every_call(api):
    assert not json_of(api.post("/train"))["trained"]
    for method in METHODS:
        face = api.recognise(crop_png(5), method=method, explain=True)
        assert (face["person"], face["candidates"]) == (None, [])
        assert face["reason_code"] == "nobody_enrolled"
    problem_of(api.upload("/clean", crop_png(5)), 409, "nobody_enrolled")
    problem_of(api.upload("/verify", crop_png(5), person="ada"), 404, "person_not_found")


def test_one_person_with_one_image_takes_part_in_everything(api):
    api.enrol("ada", crop_png(5))
    json_of(api.post("/train"))
    for method in METHODS:
        assert api.recognise(crop_png(5, 20), method=method, explain=True)["person"] == "ada"
        assert api.recognise(crop_png(STRANGER, 20), method=method)["person"] is None
    assert math.isfinite(json_of(api.upload("/clean", crop_png(5, 20)))["noise_rate"])
    assert pixels_of(api.get("/people/ada/basis").content).std() > 0


def test_a_face_that_fits_two_people_is_unknown(api):
    api.enrol_head("ada", 5)
    api.enrol_head("twin", 5)
    face = api.recognise(crop_png(5, 30))
    assert (face["person"], face["reason_code"]) == (None, "ambiguous")
    assert face["candidates"][0]["score"] == face["candidates"][1]["score"]
    verdict = json_of(api.upload("/verify", crop_png(5, 30), person="ada", min_confidence=0))
    assert (verdict["match"], verdict["reason"]) == (False, face["reason"])


def test_the_order_of_enrolment_plays_no_part(server, api, crops):
    for person, seed in reversed(HEADS.items()):
        for light in [(0, -15), (0, 20), (20, 0), (-20, 0), (0, 0)]:
            api.enrol(person, crop_png(seed, *light))
    json_of(api.post("/train"))
    probe = crop_png(2, -60, 20)
    for method in METHODS:
        faces = (
            server.api.recognise(probe, method=method, **crops),
            api.recognise(probe, method=method),
        )
        for part in (part for face in faces for part in (face, *face["candidates"])):
            del part["person_id"]
        assert faces[0] == faces[1]


def test_changes_take_effect_at_once_and_a_stale_svm_never_answers(api, collection):
    def assert_stale():
        reply = api.upload("/recognize", crop_png(7, 10), method="svm")
        detail = problem_of(reply, 409, "svm_not_trained")["detail"]
        assert f"POST /train?collection={collection}" in detail
        assert json_of(api.post("/train"))["collection"]["svm"] == "current"

    def named(method):
        return api.recognise(crop_png(7, 10), method=method)["person"]

    api.enrol_head("ada", 5)
    assert_stale()
    image = api.enrol_head("ben", 7)["images"][0]
    assert named("relit") == named("pa_ransac") == "ben"
    assert_stale()
    json_of(api.patch("/people/ben", json={"name": "Benjamin"}))
    assert named("svm") == "Benjamin"
    api.delete(f"/images/{image['id']}")
    assert_stale()
    api.delete("/people/Benjamin")
    assert named("relit") is named("pa_ransac") is None
    assert_stale()
    assert named("svm") is None


def test_verify_makes_the_same_check_as_recognize(server, crops):
    def verdict(seed, person):
        return json_of(server.api.upload("/verify", crop_png(seed, 40), person=person, **crops))

    assert verdict(5, "ada")["match"]
    recognised = server.api.recognise(crop_png(5, 40), **crops)
    assert verdict(5, "ada")["confidence"] == recognised["confidence"]
    assert verdict(5, json_of(server.api.get("/people/ada", params=crops))["id"])["match"]
    for wrong in (verdict(5, "ben"), verdict(STRANGER, "ada")):
        assert not wrong["match"]
        assert wrong["confidence"] < 0.99
        assert wrong["reason"]


def test_verify_does_not_guess_between_two_faces(server, portraits):
    def verify(**options):
        pair = side_by_side_png(portrait_png(5, 10), portrait_png(7, 10))
        return server.api.upload("/verify", pair, person="ada", **portraits, **options)

    boxes = problem_of(verify(), 422, "several_faces")["boxes"]
    assert [json_of(verify(face=n))["match"] for n in (0, 1)] == [box["x"] < 384 for box in boxes]
    problem_of(verify(face=2), 422, "no_such_face")


def test_clean_finds_a_patch_and_takes_it_off(server, crops):
    file, patch = covered(5)
    reply = json_of(server.api.upload("/clean", file, **crops))
    assert reply["person"] == "ada"
    assert reply["noise_rate"] > 0
    assert reply["noise_fraction"] == pytest.approx(patch.mean(), abs=0.1)
    assert reply["iterations"] >= 1
    assert reply["coefficients"]
    views = {name: pixels_of(b64decode(reply[name])).astype(float) for name in VIEWS}
    mask = views["noise_mask"] > 127
    assert (mask & patch).sum() / (mask | patch).sum() > 0.75
    truth = pixels_of(crop_png(5, 10, 5))
    errors = {name: np.abs(views[name] - truth)[patch].mean() for name in ("input", "cleaned")}
    assert errors["cleaned"] < errors["input"] / 4


def test_a_view_is_that_picture_alone(server, crops):
    file, _ = covered(5)
    reply = json_of(server.api.upload("/clean", file, **crops))
    for view in VIEWS:
        alone = server.api.upload("/clean", file, view=view, **crops)
        assert alone.headers["content-type"] == "image/png"
        assert alone.content == b64decode(reply[view])
    panel = pixels_of(server.api.upload("/clean", file, view="panel", **crops).content)
    assert panel.shape[1] >= 4 * 168


def test_clean_uses_the_person_asked_for_and_names_no_stranger(server, crops):
    def clean(**options):
        files = {"file": crop_png(STRANGER)}
        return server.api.post("/clean", params=crops | options, files=files)

    unasked = json_of(clean())
    assert unasked["person"] is None
    assert unasked["compared_with"] in HEADS
    assert json_of(clean(person="ben"))["person"] == "ben"
    problem_of(clean(person="nobody"), 404, "person_not_found")
