"""The parts of CompreFace's protocol that its Python SDK does not reach."""

from base64 import b64encode, encodebytes
from uuid import UUID, uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anylight.api.compreface.ids import image_id_of, uuid_of
from anylight.api.compreface.similarity import similarity
from tests.compreface.replies import add, error_of
from tests.data import needs_networks, portrait_png
from tests.pictures import noise_png, pixels_of, side_by_side_png
from tests.servers import json_of

FILE = {"file": ("a.png", noise_png(0))}
JSON = {"content-type": "application/json"}


@pytest.fixture
def whole(server, faces):
    """Noise is quicker to enrol than a face."""
    server.api.create(faces, "whole")


@given(st.binary(min_size=12, max_size=12))
def test_an_image_id_is_a_uuid_and_back(digits):
    uuid = uuid_of(image_id := f"i_{digits.hex()}")
    assert (uuid.version, image_id_of(uuid)) == (4, image_id)
    assert image_id_of(UUID(int=uuid.int + 1)) != image_id


@given(st.floats(0, 1), st.floats(0.99, 1))
def test_no_threshold_of_a_caller_names_a_stranger_or_drops_a_name(any_confidence, enough):
    assert 0 <= similarity(any_confidence, False) < 0.4
    assert 0.99 <= similarity(enough, True) <= 1


def test_double_takes_request_gets_the_native_decision(server, faces, v1):
    for name, seed in ("ada", 5), ("ben", 7):
        for azimuth in (0, -20, 20):
            add(v1, name, portrait_png(seed, azimuth))
    options = {"det_prob_threshold": 0.8, "face_plugins": "undefined", "limit": "", "new": 1}
    natives = []
    for seed in range(5, 13):
        native = server.api.recognise(portrait_png(seed, 10), collection=faces)
        reply = v1.upload("/recognize", portrait_png(seed, 10), prediction_count=9, **options)
        [face] = json_of(reply)["result"]
        first, second = face["subjects"]
        assert (first["subject"] if first["similarity"] >= 0.4 else None) == native["person"]
        share = 1 if native["person"] else 0.39
        assert first["similarity"] == pytest.approx(share * native["confidence"], abs=1e-5)
        assert second["similarity"] == 0
        assert face["box"]["x_max"] == native["box"]["x"] + native["box"]["width"]
        natives.append(native)
    assert {native["person"] for native in natives} == {"ada", "ben", None}


def test_a_file_comes_in_every_way_that_clients_send_it(v1):
    file = portrait_png(5)
    first, text = add(v1, "ada", file), b64encode(file).decode()
    for request in (
        {"json": {"file": text}},
        {"json": {"file": encodebytes(file).decode()}},
        {"json": {"file": f"data:image/png;base64,{text}"}},
        {"content": file, "headers": {"content-type": "image/png"}},
    ):
        assert json_of(v1.post("/faces/?subject=ada", **request), 201)["image_id"] == first
    in_the_form = v1.post("/faces", data={"subject": "ada"}, files={"file": file})
    assert json_of(in_the_form, 201)["image_id"] == first
    both = v1.post("../verification/verify", json={"source_image": text, "target_image": text})
    assert json_of(both)["result"][0]["face_matches"][0]["similarity"] >= 0.99


@pytest.mark.usefixtures("whole")
def test_examples_are_paged_downloaded_and_deleted(v1):
    ids = [add(v1, name, noise_png(n)) for n, name in enumerate(["a/b", "undefined"] * 2 + ["c"])]
    page = json_of(v1.get("/faces", params={"page": 1, "size": 2, "subject": ""}))
    assert [face["image_id"] for face in page.pop("faces")] == ids[2:4]
    assert page == {"page_number": 1, "page_size": 2, "total_pages": 3, "total_elements": 5}
    own = json_of(v1.get("/faces", params={"subject": "undefined"}))
    assert [face["image_id"] for face in own["faces"]] == ids[1::2]
    assert pixels_of(v1.get(f"/faces/{ids[0]}/img").content).shape[:2] == (64, 64)
    assert v1.get(f"/faces/{uuid4()}/img").content == b""

    erased = json_of(v1.post("/faces/delete", json=[ids[4], str(uuid4())]))
    assert erased == [{"image_id": ids[4], "subject": "c"}]
    assert json_of(v1.delete("/faces?subject=undefined")) == {"deleted": 2}
    assert json_of(v1.delete("/faces?subject=nobody")) == {"deleted": 0}
    assert json_of(v1.delete("/faces")) == {"deleted": 2}
    assert json_of(v1.delete("/subjects/a%2Fb")) == {"subject": "a/b"}
    assert json_of(v1.get("/subjects/")) == {"subjects": ["c", "undefined"]}


@pytest.mark.usefixtures("whole")
def test_a_slip_in_a_deletion_does_not_erase_everyone(v1):
    add(v1, "ada", noise_png(0))
    error_of(v1.delete("/faces?subject="), 400, 26)
    assert "?subject=ben" in error_of(v1.delete("/faces?subjet=ben"), 400, 36)
    error_of(v1.request("DELETE", "/faces", json={"subject": "ben"}), 400, 36)
    error_of(v1.delete("/subjects?subject=ben"), 400, 36)
    error_of(v1.delete("/subjects/"), 404, 0)
    assert json_of(v1.get("/faces"))["total_elements"] == 1


def test_a_rename_to_a_taken_name_merges(server, faces, v1):
    kept = add(v1, "ada", portrait_png(5))
    add(v1, "Ada", portrait_png(5))
    moved = add(v1, "Ada", portrait_png(5, 20))
    assert server.api.recognise(portrait_png(5), collection=faces)["person"] is None
    assert json_of(v1.put("/subjects/Ada", json={"subject": "ada"})) == {"updated": True}
    listed = json_of(v1.get("/faces"))["faces"]
    assert listed == [{"image_id": each, "subject": "ada"} for each in (kept, moved)]
    assert server.api.recognise(portrait_png(5, 20), collection=faces)["person"] == "ada"


@pytest.mark.parametrize(
    ("call", "request_", "status", "code", "help_"),
    [
        ("POST /faces", {"files": FILE}, 400, 33, "?subject="),
        ("POST /faces?subject=%20", {"files": FILE}, 400, 26, "empty"),
        ("POST /faces?subject=Zo%EB", {"files": FILE}, 400, 26, "UTF-8"),
        ("POST /faces?subject=a", {"files": FILE}, 400, 28, "No face"),
        ("POST /recognize", {}, 400, 34, "multipart"),
        ("POST /recognize", {"json": {}}, 400, 34, "'file'"),
        ("POST /recognize", {"files": {"image": FILE["file"]}}, 400, 34, "'file'"),
        ("POST /recognize", {"files": {"file": b"words"}}, 400, 21, "image"),
        ("POST /recognize", {"json": {"file": "é!"}}, 400, 36, "base64"),
        ("POST /recognize", {"json": {"file": 5}}, 400, 36, "base64"),
        ("POST /recognize", {"json": [[]] * 1000}, 400, 36, "JSON"),
        ("POST /recognize", {"content": "[" * 50_000, "headers": JSON}, 400, 36, "JSON"),
        ("POST /recognize?limit=-1", {"files": FILE}, 400, 26, "limit"),
        ("POST /recognize?det_prob_threshold=80", {"files": FILE}, 400, 26, "det_prob"),
        ("POST /subjects", {"json": {}}, 400, 26, "subject"),
        ("POST /subjects", {"content": "{", "headers": JSON}, 400, 26, "JSON"),
        ("PUT /subjects/a", {"json": {"subject": "b"}}, 404, 42, "nobody"),
        ("DELETE /faces/5", {}, 400, 26, "UUID"),
        (f"POST /faces/{UUID(int=0)}/verify", {"files": FILE}, 404, 44, "image"),
        ("POST /embeddings/recognize", {"json": [0.1] * 99_999}, 400, 0, "raw embeddings"),
        ("PATCH /faces", {}, 405, 0, "DELETE, GET, POST"),
    ],
)
def test_bad_input_gets_an_error_in_the_protocols_shape(v1, call, request_, status, code, help_):
    assert help_ in error_of(v1.request(*call.split(), **request_), status, code)


@needs_networks
def test_the_detectors_score_is_the_probability_that_the_threshold_cuts(networks_server):
    pair = side_by_side_png(portrait_png(5), portrait_png(7))

    def detect(threshold):
        path = "/api/v1/detection/detect"
        return networks_server.api.upload(path, pair, det_prob_threshold=threshold)

    low, high = sorted(face["box"]["probability"] for face in json_of(detect(0))["result"])
    assert 0.5 < low < high < 1
    assert len(json_of(detect(high))["result"]) == 1
    error_of(detect(1), 400, 28)
