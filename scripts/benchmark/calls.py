"""Each call in two forms: its HTTP request, and the use case that the request runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import httpx

from anylight.gallery import collections, enrolment, images, people, recognition, training, uploads
from anylight.gallery.gallery import Gallery
from anylight.gallery.names import DEFAULT_COLLECTION as DEFAULT
from anylight.gallery.recognition import Method
from anylight.gallery.uploads import Upload
from anylight.imaging.face import Framing
from anylight.recognizers.decision import MIN_CONFIDENCE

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
    use_case: Callable[[Gallery], object]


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
        lambda gallery: recognition.recognise(
            gallery, collection, _upload(file), method, _TOP_K, MIN_CONFIDENCE, explain
        ),
    )


def verify(file: bytes, name: str) -> Call:
    return Call(
        request("POST /verify", file, form={"person": name}),
        lambda gallery: recognition.verify(
            gallery, DEFAULT, _upload(file), name, MIN_CONFIDENCE, None, False
        ),
    )


def clean(file: bytes) -> Call:
    return Call(
        request("POST /clean", file),
        lambda gallery: recognition.clean(gallery, DEFAULT, _upload(file), None, 0),
    )


def preview(file: bytes) -> Call:
    return Call(
        request("POST /preview", file, max_side=_PREVIEW_SIDE),
        lambda gallery: uploads.preview(_upload(file), gallery.settings, _PREVIEW_SIDE),
    )


def enrol(name: str, files: Sequence[bytes], collection: str = DEFAULT) -> Call:
    return Call(
        request("POST /enroll", *files, status=201, form={"person": name}, collection=collection),
        lambda gallery: enrolment.enrol(gallery, collection, name, map(_upload, files)),
    )


def train() -> Call:
    return Call(request("POST /train"), lambda gallery: training.train(gallery, DEFAULT))


def list_people() -> Call:
    return Call(
        request("GET /people", limit=_PAGE),
        lambda gallery: people.page(gallery, DEFAULT, "", 0, _PAGE),
    )


def show_person(name: str) -> Call:
    return Call(request(f"GET /people/{name}"), lambda gallery: people.show(gallery, DEFAULT, name))


def basis(name: str) -> Call:
    return Call(
        request(f"GET /people/{name}/basis"), lambda gallery: people.basis(gallery, DEFAULT, name)
    )


def rename(name: str, wanted: str) -> Call:
    return Call(
        request(f"PATCH /people/{name}", json={"name": wanted}),
        lambda gallery: people.rename(gallery, DEFAULT, name, wanted),
    )


def erase_person(name: str, collection: str = DEFAULT) -> Call:
    return Call(
        request(f"DELETE /people/{name}", status=204, collection=collection),
        lambda gallery: people.erase(gallery, collection, name),
    )


def show_image(image: str) -> Call:
    return Call(
        request(f"GET /images/{image}"), lambda gallery: images.show(gallery, None, image, None)
    )


def erase_image(image: str) -> Call:
    return Call(
        request(f"DELETE /images/{image}", status=204),
        lambda gallery: images.erase(gallery, None, image),
    )


def list_collections() -> Call:
    return Call(request("GET /collections"), collections.every)


def create_collection(name: str) -> Call:
    return Call(
        request(f"PUT /collections/{name}", status=201, json={"framing": "whole"}),
        lambda gallery: collections.put(gallery, name, Framing.WHOLE),
    )


def erase_collection(name: str) -> Call:
    return Call(
        request(f"DELETE /collections/{name}", status=204),
        lambda gallery: collections.erase(gallery, name),
    )


def health() -> Call:
    return Call(request("GET /health"), lambda gallery: gallery.snapshots.current(DEFAULT))


def _upload(file: bytes) -> Upload:
    return Upload("photo", file)
