"""Ids, metadata, people with no photos, raw bodies and a kiosk's page."""

import json

import pytest
from pydantic import ValidationError

from anylight.settings import Settings
from tests.data import crop_png
from tests.pictures import noise_png
from tests.servers import json_of, problem_of

RAW = {"content-type": "image/png"}
KIOSK = "https://kiosk.example"


def test_every_answer_about_a_person_has_their_id(api):
    ada = api.enrol_head("ada", 5)["person_id"]
    json_of(api.patch("/people/ada", json={"name": "Ada"}))
    assert json_of(api.upload("/verify", crop_png(5, 10), person=ada))["person_id"] == ada
    known, stranger = (json_of(api.upload("/clean", crop_png(seed))) for seed in (5, 8))
    assert (known["person_id"], stranger["person_id"]) == (ada, None)
    assert stranger["compared_with_id"] == ada
    assert api.enrol("twin", crop_png(5))["advice"][0]["person_id"] == ada


def test_metadata_is_replaced_whole_and_survives_a_rename(api):
    data = {"badge": 2**70, "名": [None, 0.5, {"a": "\x00"}]}
    api.enrol("ada", noise_png(0))
    assert json_of(api.get("/people/ada"))["metadata"] == {}
    json_of(api.patch("/people/ada", json={"metadata": {"old": 1}}))
    json_of(api.patch("/people/ada", json={"metadata": data}))
    assert json_of(api.patch("/people/ada", json={"name": "Ada"}))["metadata"] == data
    assert json_of(api.get("/people"))["people"][0]["metadata"] == data
    assert json_of(api.patch("/people/Ada", json={"metadata": None}))["metadata"] == {}


@pytest.mark.parametrize(
    ("text", "status", "code"),
    [
        (json.dumps({"a": "é" * 2045}), 413, "metadata_too_large"),
        ('{"a":' * 17 + "1" + "}" * 17, 413, "metadata_too_large"),
        ('{"a": NaN}', 422, "invalid_value"),
        ('{"a": 1e999}', 422, "invalid_value"),
        ('{"a": "\\ud800"}', 422, "invalid_value"),
        ("[]", 422, "invalid_value"),
    ],
    ids=["long", "deep", "nan", "infinite", "surrogate", "list"],
)
def test_bad_metadata_changes_nothing(api, text, status, code):
    json_of(api.post("/people", json={"name": "ada", "metadata": {"a": "é" * 2044}}), 201)
    body = f'{{"name": "ben", "metadata": {text}}}'
    reply = api.patch("/people/ada", content=body, headers={"content-type": "application/json"})
    problem_of(reply, status, code)
    assert json_of(api.get("/people/ada"))["metadata"] == {"a": "é" * 2044}


def test_somebody_with_no_photos_is_listed_and_never_named(api):
    ada = json_of(api.post("/people", json={"name": "ada"}), 201)
    problem_of(api.post("/people", json={"name": "ada"}), 409, "name_taken")
    assert (ada["images"], ada["advice"][0]["code"]) == ([], "few_images")
    assert api.recognise(crop_png(5))["reason_code"] == "nobody_enrolled"
    assert not json_of(api.post("/train"))["trained"]
    api.enrol_head("ben", 7)
    assert json_of(api.post("/train"))["trained"]
    assert api.names() == ["ada", "ben"]
    assert len(api.recognise(crop_png(5), method="svm")["candidates"]) == 1
    verdict = json_of(api.upload("/verify", crop_png(7), person="ada"))
    assert (verdict["match"], verdict["person_id"]) == (False, ada["id"])
    problem_of(api.get("/people/ada/basis"), 409, "no_images")
    problem_of(api.post("/clean?person=ada", files={"file": crop_png(5)}), 409, "no_images")
    assert api.enrol_head("ada", 5)["person_id"] == ada["id"]
    assert api.recognise(crop_png(5, 10))["person"] == "ada"
    assert api.names() == ["ada", "ben"]


@pytest.mark.slow
def test_metadata_and_people_with_no_photos_are_exported_and_erased(
    start_server, database_url, tmp_path
):
    source, target = start_server(), start_server(database_url=database_url)
    source.api.create("default")
    source.api.enrol("ada", noise_png(0))
    json_of(source.api.patch("/people/ada", json={"metadata": {"badge": "secret one"}}))
    json_of(source.api.post("/people", json={"name": "ben", "metadata": {"b": "secret two"}}), 201)
    assert source.command("export", tmp_path / "a.zip").returncode == 0
    assert "New person in default: ben" in target.command("import", tmp_path / "a.zip").stdout
    assert json_of(target.api.get("/people")) == json_of(source.api.get("/people"))

    def on_disk():
        return b"".join(file.read_bytes() for file in source.data_dir.iterdir())

    assert b"secret one" in on_disk()
    json_of(source.api.patch("/people/ada", json={"metadata": {}}))
    assert b"secret one" not in on_disk()
    assert source.api.delete("/people/ben").is_success
    assert b"secret two" not in on_disk()


def test_a_raw_image_does_wherever_one_file_does(api):
    probe = crop_png(5, 10)
    enrolled = json_of(api.post("/enroll?person=Zo%C3%AB+K", content=crop_png(5), headers=RAW), 201)
    assert enrolled["person"] == "Zoë K"
    for path in ("/recognize", "/clean", "/preview"):
        raw = api.post(path, content=probe, headers={"content-type": "application/octet-stream"})
        assert (raw.status_code, raw.content) == (200, api.upload(path, probe).content)
    verdict = api.post("/verify", params={"person": "Zoë K"}, content=probe, headers=RAW)
    assert json_of(verdict) == json_of(api.upload("/verify", probe, person="Zoë K"))


def test_a_raw_image_is_refused_as_a_form_is(server):
    for path, content, code, words in (
        ("/verify", b"x", "missing_field", "?person="),
        ("/enroll?person=Zo%EB", b"x", "invalid_name", "UTF-8"),
        ("/enroll?person=", b"x", "invalid_name", "empty"),
        ("/recognize?metod=svm", b"x", "unknown_option", "?method=svm"),
        ("/recognize", b"", "empty_file", "empty"),
        ("/recognize", b"words", "not_an_image", "image"),
    ):
        reply = server.api.post(path, content=content, headers=RAW)
        assert words in problem_of(reply, 422, code)["detail"]


def test_an_allowed_origin_may_call_with_a_key_and_read_the_reply(start_server):
    server = start_server(allowed_origins="HTTPS://Kiosk.example:443/, http://localhost:3000")

    def page(origin, key=None):
        return server.client(key, headers={"Origin": origin, "Sec-Fetch-Site": "cross-site"})

    asking = {"Access-Control-Request-Method": "PUT", "Access-Control-Request-Headers": "x-api-key"}
    for reply, status in (
        (page(KIOSK).options("/people", headers=asking), 200),
        (page(KIOSK, server.key).get("/people"), 200),
        (page(KIOSK).get("/people"), 401),
    ):
        assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (status, KIOSK)
    for other in ("http://kiosk.example", f"{KIOSK}:8443", "http://localhost:3001", "null"):
        refusal = page(other, server.key).get("/people")
        problem_of(refusal, 403, "foreign_origin")
        for reply in refusal, page(other).options("/people", headers=asking):
            assert "access-control-allow-origin" not in reply.headers


@pytest.mark.parametrize(
    "origin", ["*", "null", "kiosk.example", "https://*.example", f"{KIOSK}/a"]
)
def test_an_origin_is_written_in_full(origin):
    with pytest.raises(ValidationError, match="each origin in full"):
        Settings(allowed_origins=origin)
