from tests.servers import json_of


def error_of(response, status, code):
    """The message of an error, once it is known to have the protocol's shape."""
    error = json_of(response, status)
    assert sorted(error) == ["code", "message"]
    assert error["code"] == code, error
    return error["message"]


def add(v1, subject, file, **options):
    return json_of(v1.upload("/faces", file, subject=subject, **options), 201)["image_id"]
