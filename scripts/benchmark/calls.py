"""Each call in two forms: its HTTP request, and the use case that the request runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import httpx

from anylight.detection.face import Framing
from anylight.gallery import (
    cleaning,
    collections,
    enrolment,
    images,
    people,
    recognition,
    training,
    uploads,
)
from anylight.gallery.context import Context
from anylight.gallery.names import DEFAULT_COLLECTION as DEFAULT
from anylight.gallery.uploads import Upload
from anylight.recognition.decision import MIN_CONFIDENCE
from anylight.recognition.methods import Method

_TOP_K, _PAGE, _PREVIEW_SIDE = 5, 100, 1280


@dataclass(frozen=True)
class Request:
    """Encoded beforehand, so that little of the time measured is the client's."""

    method: str
    target: str
    headers: dict[str, str]
    body: bytes
    status: int
    """Any other stops the benchmark, since an error is quick."""


@dataclass(frozen=True)
class Call:
    request: Request
    use_case: Callable[[Context], object]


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
    made = httpx.Request(method, path, params=query, data=form, files=parts, json=json)
    return Request(method, made.url.raw_path.decode(), dict(made.headers), made.read(), status)


def recognise(
    file: bytes, method: Method = Method.RELIT, collection: str = DEFAULT, explain: bool = False
) -> Call:
    wanted = {"method": method.value, "collection": collection, "explain": explain}
    defaults = {"method": Method.RELIT, "collection": DEFAULT, "explain": False}
    query: dict[str, Any] = dict(wanted.items() - defaults.items())
    return Call(
        request("POST /recognize", file, **query),
        lambda context: recognition.recognise(
            context, collection, _upload(file), method, _TOP_K, MIN_CONFIDENCE, explain
        ),
    )


def verify(file: bytes, name: str) -> Call:
    return Call(
        request("POST /verify", file, form={"person": name}),
        lambda context: recognition.verify(
            context, DEFAULT, _upload(file), name, MIN_CONFIDENCE, None, False
        ),
    )


def clean(file: bytes) -> Call:
    return Call(
        request("POST /clean", file),
        lambda context: cleaning.clean(context, DEFAULT, _upload(file), None, 0),
    )


def preview(file: bytes) -> Call:
    return Call(
        request("POST /preview", file, max_side=_PREVIEW_SIDE),
        lambda context: uploads.preview(_upload(file), context.settings, _PREVIEW_SIDE),
    )


def enrol(name: str, files: Sequence[bytes], collection: str = DEFAULT) -> Call:
    return Call(
        request("POST /enroll", *files, status=201, form={"person": name}, collection=collection),
        lambda context: enrolment.enrol(context, collection, name, map(_upload, files)),
    )


def train() -> Call:
    return Call(request("POST /train"), lambda context: training.train(context, DEFAULT))


def list_people() -> Call:
    return Call(
        request("GET /people", limit=_PAGE),
        lambda context: people.page(context, DEFAULT, "", 0, _PAGE),
    )


def show_person(name: str) -> Call:
    return Call(request(f"GET /people/{name}"), lambda context: people.show(context, DEFAULT, name))


def basis(name: str) -> Call:
    return Call(
        request(f"GET /people/{name}/basis"), lambda context: people.basis(context, DEFAULT, name)
    )


def rename(name: str, wanted: str) -> Call:
    return Call(
        request(f"PATCH /people/{name}", json={"name": wanted}),
        lambda context: people.change(context, DEFAULT, name, wanted, None),
    )


def erase_person(name: str, collection: str = DEFAULT) -> Call:
    return Call(
        request(f"DELETE /people/{name}", status=204, collection=collection),
        lambda context: people.erase(context, collection, name),
    )


def show_image(image: str) -> Call:
    return Call(
        request(f"GET /images/{image}"), lambda context: images.show(context, None, image, None)
    )


def erase_image(image: str) -> Call:
    return Call(
        request(f"DELETE /images/{image}", status=204),
        lambda context: images.erase(context, None, image),
    )


def list_collections() -> Call:
    return Call(request("GET /collections"), collections.every)


def create_collection(name: str) -> Call:
    return Call(
        request(f"PUT /collections/{name}", status=201, json={"framing": "whole"}),
        lambda context: collections.put(context, name, Framing.WHOLE),
    )


def erase_collection(name: str) -> Call:
    return Call(
        request(f"DELETE /collections/{name}", status=204),
        lambda context: collections.erase(context, name),
    )


def health() -> Call:
    return Call(request("GET /health"), lambda context: context.snapshots.current(DEFAULT))


def _upload(file: bytes) -> Upload:
    return Upload("photo", file)
