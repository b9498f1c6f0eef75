"""HTTP requests, encoded beforehand, so that little of the time measured is the client's."""

from dataclasses import dataclass
from typing import Any

import httpx2


@dataclass(frozen=True)
class Request:
    method: str
    target: str
    headers: dict[str, str]
    body: bytes
    status: int
    """Any other stops the benchmark, since an error is quick."""


def request(
    line: str,
    *files: bytes,
    status: int = 200,
    form: dict[str, str] | None = None,
    json: object = None,
    **query: Any,
) -> Request:
    method, path = line.split(" ", 1)
    parts = [("file", ("photo", file)) for file in files]
    made = httpx2.Request(method, path, params=query, data=form, files=parts, json=json)
    return Request(method, made.url.raw_path.decode(), dict(made.headers), made.read(), status)


def recognise(file: bytes, **query: Any) -> Request:
    return request("POST /recognize", file, **query)


def verify(file: bytes, name: str) -> Request:
    return request("POST /verify", file, form={"person": name})


def enrol(name: str, *files: bytes, **query: Any) -> Request:
    return request("POST /enroll", *files, status=201, form={"person": name}, **query)


def erase_person(name: str, **query: Any) -> Request:
    return request(f"DELETE /people/{name}", status=204, **query)


TRAIN, HEALTH = request("POST /train"), request("GET /health")
