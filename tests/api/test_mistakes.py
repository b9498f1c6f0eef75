"""A request that is wrong is refused by name, with what to send instead."""

import pytest

from tests.pictures import noise_png
from tests.servers import json_of, problem_of

FILE = {"file": ("a.png", noise_png(0))}
FORM = {"content-type": "multipart/form-data; boundary=b"}
PART = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.png"\r\n\r\n'

MISTAKES = [
    ("POST /recognize?metod=svm", {"files": FILE}, 422, "unknown_option", "?method=svm"),
    ("POST /recognize?threshold=0.5", {"files": FILE}, 422, "unknown_option", "min_confidence=0.5"),
    ("POST /recognize?top_k=1&top_k=2", {"files": FILE}, 422, "repeated_option", "top_k"),
    ("POST /recognize?method=knn", {"files": FILE}, 422, "invalid_value", "pa_ransac"),
    ("POST /recognize?top_k=0", {"files": FILE}, 422, "invalid_value", "top_k"),
    ("POST /recognize?min_confidence=nan", {"files": FILE}, 422, "invalid_value", "min_confidence"),
    ("POST /recognize?min_confidence=99", {"files": FILE}, 422, "invalid_value", "min_confidence"),
    (
        "POST /recognize",
        {"files": FILE, "data": {"method": "svm"}},
        422,
        "unknown_field",
        "?method=svm",
    ),
    ("POST /recognize", {"files": {"image": FILE["file"]}}, 422, "unknown_field", "-F file=@"),
    ("POST /recognize", {"files": [*FILE.items()] * 2}, 422, "repeated_field", "'file'"),
    ("POST /recognize", {"files": {"file": (None, "a.jpg")}}, 422, "not_a_file", "@photo.jpg"),
    ("POST /recognize", {}, 422, "missing_field", "-F file=@"),
    ("POST /recognize", {"json": {"file": "AAAA"}}, 415, "not_a_form", "multipart"),
    ("POST /recognize", {"headers": FORM, "content": PART + b"x"}, 400, "malformed_form", "short"),
    ("POST /recognize", {"headers": FORM, "content": b"x" * 99}, 400, "malformed_form", "curl -F"),
    (
        "POST /recognize",
        {"headers": {"content-type": "multipart/form-data"}, "files": FILE},
        400,
        "malformed_form",
        "Content-Type",
    ),
    ("POST /enroll", {"files": FILE}, 422, "missing_field", "-F person="),
    ("POST /enroll?person=ada", {"files": FILE}, 422, "unknown_option", "-F person=ada"),
    ("POST /enroll", {"files": FILE, "data": {"name": "ada"}}, 422, "unknown_field", "person=ada"),
    ("POST /enroll", {"files": FILE, "data": {"person": b"Zo\xeb"}}, 422, "invalid_name", "UTF-8"),
    ("POST /clean", {"files": FILE, "data": {"person": "a"}}, 422, "unknown_field", "?person=a"),
    ("POST /train", {"data": {"collection": "x"}}, 422, "unknown_field", "?collection=x"),
    ("POST /train", {"json": {"collection": "x"}}, 422, "unknown_field", "?collection=x"),
    ("PUT /collections/x", {"json": {"framng": "whole"}}, 422, "unknown_field", "'framing'"),
    ("PUT /collections/x", {"json": {"framing": "all"}}, 422, "invalid_value", "'whole'"),
    ("PUT /collections/x", {"content": "framing=whole"}, 400, "malformed_json", '"framing"'),
    ("PUT /collections/x", {"content": '{"framing": "whole"}'}, 422, "invalid_value", "/json"),
    ("PUT /collections/x?framing=whole", {}, 422, "unknown_option", "JSON key 'framing'"),
    ("PUT /collections/x", {"content": "[" * 50_000}, 400, "malformed_json", "JSON"),
    ("PATCH /people/ada", {"json": {"person": "b"}}, 422, "unknown_field", "'name'"),
    ("GET /people?collection=", {}, 422, "invalid_name", "empty"),
    ("GET /recognize", {}, 405, "method_not_allowed", "POST"),
    ("POST /people/ada", {}, 405, "method_not_allowed", "DELETE, GET, PATCH"),
    ("POST /recognise", {"files": FILE}, 404, "no_such_call", "/docs"),
]


@pytest.mark.parametrize(
    ("call", "request_", "status", "code", "help_"), MISTAKES, ids=[row[0] for row in MISTAKES]
)
def test_the_refusal_shows_the_way(server, call, request_, status, code, help_):
    reply = server.api.request(*call.split(), **request_)
    assert help_ in problem_of(reply, status, code)["detail"]


def test_a_file_may_have_any_name_or_none(api):
    api.enrol("ada", ("../../佐藤 <1>.png", noise_png(0)), (None, noise_png(1)))
    images = json_of(api.get("/people/ada"))["images"]
    assert [image["filename"] for image in images] == ["../../佐藤 <1>.png", "unnamed"]


def test_an_offer_of_http2_does_not_lose_the_body(api):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    large = {"file": noise_png(0, 600)}
    for _ in range(2):
        assert json_of(api.post("/recognize", headers=offer, files=large))["faces"]
