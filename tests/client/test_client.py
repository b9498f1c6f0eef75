"""The Python client against a real server."""

import inspect
import pickle
import typing

import pytest

from anylight.client import Client, Problem, calls, replies
from tests.data import ENROLMENT_LIGHTS, crop_png

PNG = b"\x89PNG"


@pytest.fixture
def client(server, collection):
    with Client(server.url, key=server.key, collection=collection) as client:
        yield client


def enrol(client, name, seed):
    return client.enroll(name, *(crop_png(seed, *light) for light in ENROLMENT_LIGHTS))


def test_it_enrols_recognises_verifies_and_cleans(client):
    enrol(client, "ada", 5)
    enrol(client, "ben", 7)
    probe = crop_png(7, 40, 10)
    assert client.train().trained

    face = client.recognize(probe, method="pa_ransac", top_k=1, explain=True).faces[0]
    assert face.person == "ben"
    assert [(it.person, it.support > 0.5) for it in face.candidates] == [("ben", True)]
    assert len(face.candidates[0].light) == 3
    assert face.noise_mask.startswith(PNG)
    assert client.recognize(crop_png(8)).faces[0].person is None
    assert client.recognize(crop_png(8), min_confidence=0).faces[0].person is not None

    assert client.verify("ben", probe)
    assert not client.verify("ada", probe)
    assert client.clean(probe).person == "ben"
    found = client.clean(probe, person="ada", threshold=0.02)
    assert found.regions[0].area > 0
    assert found.cleaned == client.clean_view(probe, "cleaned", person="ada", threshold=0.02)
    assert found.cleaned != client.clean_view(probe, "cleaned", person="ada")


def test_a_file_is_a_path_bytes_or_a_named_pair(client, tmp_path):
    for number in (0, 1):
        (tmp_path / f"佐藤 {number}.png").write_bytes(crop_png(5, number))
    done = client.enroll(
        "ada",
        tmp_path / "佐藤 0.png",
        str(tmp_path / "佐藤 1.png"),
        crop_png(5, 2),
        ("notes.txt", b"words"),
    )
    assert [image.filename for image in done.images] == ["佐藤 0.png", "佐藤 1.png", "image"]
    assert [(it.filename, it.code) for it in done.refused] == [("notes.txt", "not_an_image")]

    first = done.images[0].id
    assert client.image(first, max_side=32).startswith((PNG, b"\xff\xd8"))
    client.delete_image(first)
    assert len(client.person("ada").images) == 2


@pytest.mark.parametrize("name", ["..", ".", "a/b", "a/basis", "50%2F", "O'Neil #1?", "佐藤"])
def test_any_name_can_be_shown_renamed_and_deleted(client, name):
    client.enroll(name, crop_png(5))
    assert client.person(name).name == name
    assert client.basis(name).startswith(PNG)
    assert client.rename(name, name + name).name == name + name
    client.delete_person(name + name)
    assert list(client.people()) == []


def test_people_come_a_page_at_a_time(client, monkeypatch):
    monkeypatch.setattr(calls, "_PAGE", 2)
    for name in (names := ["ada", "adam", "ben", "cleo", "dev"]):
        client.enroll(name, crop_png(5))
    assert [person.name for person in client.people()] == names
    assert [person.name for person in client.people("ada")] == ["ada", "adam"]


def test_a_collection_is_created_and_deleted(server, collection):
    with Client(server.url, key=server.key, collection=(name := f"{collection} & co")) as client:
        assert client.create_collection("whole").framing == "whole"
        assert client.create_collection().framing == "whole"
        assert client.show_collection() in client.collections()
        client.delete_collection()
        assert name not in [each.name for each in client.collections()]


def test_a_refusal_carries_its_code_and_its_files(client):
    with pytest.raises(Problem, match=r"a\.txt") as caught:
        client.enroll("ada", ("a.txt", b"words"))
    problem = pickle.loads(pickle.dumps(caught.value))
    assert (problem.status, problem.code) == (422, "not_an_image")
    assert [file.filename for file in problem.refused] == ["a.txt"]


def test_its_types_agree_with_the_servers(server):
    schemas = server.api.get("/openapi.json").json()["components"]["schemas"]
    models = dict(inspect.getmembers(replies, lambda it: inspect.isclass(it)))
    models = {name: it for name, it in models.items() if replies.Reply in it.__mro__[1:]}
    del models["_Decision"]  # A base, whose fields are checked in those that extend it.
    assert len(models) > 15
    for name, model in models.items():
        fields, sent = model.model_fields, schemas[name]
        required = {field for field, info in fields.items() if info.is_required()}
        assert required <= set(sent["required"]), name
        assert set(fields) <= set(sent["properties"]), name
        assert name == "ProblemDetails" or set(fields) == set(sent["properties"]), name
    for name in ("Method", "Framing"):
        assert list(typing.get_args(getattr(calls, name))) == schemas[name]["enum"]
