"""One method for each of the server's calls."""

import os
from collections.abc import Iterator, Mapping
from typing import Literal, Self
from urllib.parse import quote

from anylight.client import replies
from anylight.client.connection import Connection
from anylight.client.files import File

DEFAULT_URL = "http://127.0.0.1:8000"

Method = Literal["fused", "embedding", "relit", "pa_ransac", "svm"]
View = Literal["panel", "input", "projection", "cleaned", "noise_mask"]
Framing = Literal["face", "whole"]

_PAGE = 1000


class Client:
    """Calls on one collection. Threads may share it, and `with` closes it.

    `url` and `key` default to ANYLIGHT_URL and ANYLIGHT_API_KEY. With no key, a server on loopback
    is sent the one in this machine's data directory. A call raises `Problem` if the server refuses
    it, and `Unreachable` if no server answers. A person is a name or an id.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        key: str | None = None,
        collection: str = "default",
        timeout: float = 120,
    ) -> None:
        url = url or os.environ.get("ANYLIGHT_URL") or DEFAULT_URL
        key = (os.environ.get("ANYLIGHT_API_KEY") or None) if key is None else key
        self._server = Connection(url, key, timeout)
        self.url = self._server.url
        self.collection = collection

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._server.close()

    def enroll(
        self, person: str, file: File, *more: File, face: int | None = None, force: bool = False
    ) -> replies.Enrolment:
        """Add photos. It lists those that are refused, and raises `Problem` if all of them are.

        `face` picks one of several, and `force` takes a photo that looks like another person.
        """
        files, query = [file, *more], self._query(face=face, force=force or None)
        response = self._server.send("POST", "enroll", query, person=person, files=files)
        return self._server.read(replies.Enrolment, response)

    def train(self) -> replies.Training:
        """Bring the SVM up to date, however long it takes. `show_collection` has the progress."""
        response = self._server.send("POST", "train", self._query(), patient=True)
        return self._server.read(replies.Training, response)

    def recognize(
        self,
        file: File,
        *,
        method: Method | None = None,
        top_k: int | None = None,
        min_confidence: float | None = None,
        explain: bool = False,
    ) -> replies.Recognition:
        """Every face, largest first. A stranger's `person` is None."""
        query = self._query(
            method=method, top_k=top_k, min_confidence=min_confidence, explain=explain
        )
        response = self._server.send("POST", "recognize", query, files=[file])
        return self._server.read(replies.Recognition, response)

    def track(
        self, *frames: File, top_k: int | None = None, min_confidence: float | None = None
    ) -> replies.Tracks:
        """One decision for each face that passes through one camera's frames, longest first."""
        query = self._query(top_k=top_k, min_confidence=min_confidence)
        response = self._server.send("POST", "track", query, files=frames)
        return self._server.read(replies.Tracks, response)

    def verify(
        self,
        person: str,
        file: File,
        *,
        min_confidence: float | None = None,
        face: int | None = None,
    ) -> replies.Verification:
        """Whether the picture shows this person. The reply is true only for a match."""
        query = self._query(min_confidence=min_confidence, face=face)
        response = self._server.send("POST", "verify", query, person=person, files=[file])
        return self._server.read(replies.Verification, response)

    def compare(
        self,
        first: File,
        second: File,
        *,
        min_confidence: float | None = None,
        first_face: int | None = None,
        second_face: int | None = None,
    ) -> replies.Comparison:
        """Whether two pictures show one person. The reply is true only for a match."""
        query = {
            "min_confidence": min_confidence,
            "first_face": first_face,
            "second_face": second_face,
        }
        response = self._server.send("POST", "compare", query, files=[first, second])
        return self._server.read(replies.Comparison, response)

    def clean(
        self,
        file: File,
        *,
        person: str | None = None,
        face: int = 0,
        threshold: float | None = None,
    ) -> replies.Cleaning:
        """Find and remove noise, by the model of `person` or of whoever is recognised."""
        query = self._query(person=person, face=face, threshold=threshold)
        response = self._server.send("POST", "clean", query, files=[file])
        return self._server.read(replies.Cleaning, response)

    def clean_view(
        self,
        file: File,
        view: View = "panel",
        *,
        person: str | None = None,
        face: int = 0,
        threshold: float | None = None,
    ) -> bytes:
        """One view of `clean`, or all four side by side, as a PNG."""
        query = self._query(view=view, person=person, face=face, threshold=threshold)
        return self._server.picture(self._server.send("POST", "clean", query, files=[file]))

    def people(self, search: str = "") -> Iterator[replies.Person]:
        """Everyone whose name contains `search`, in alphabetical order."""
        offset, total = 0, 1
        while offset < total:
            query = self._query(search=search, offset=offset, limit=_PAGE)
            page = self._server.read(replies.People, self._server.send("GET", "people", query))
            yield from page.people
            offset, total = offset + _PAGE, page.total

    def person(self, person: str) -> replies.Profile:
        response = self._server.send("GET", _path("people", person), self._query())
        return self._server.read(replies.Profile, response)

    def add_person(
        self, name: str, metadata: Mapping[str, object] | None = None
    ) -> replies.Profile:
        """Add somebody with no photos yet. `enroll` does not need it."""
        person = {"name": name, "metadata": dict(metadata or {})}
        response = self._server.send("POST", "people", self._query(), json=person)
        return self._server.read(replies.Profile, response)

    def basis(self, person: str) -> bytes:
        """A PNG of the person's basis images and eigenspace."""
        path = _path("people", person, "basis")
        return self._server.picture(self._server.send("GET", path, self._query()))

    def rename(self, person: str, name: str) -> replies.Profile:
        return self._change(person, name=name)

    def set_metadata(self, person: str, metadata: Mapping[str, object]) -> replies.Profile:
        """Replace all of it."""
        return self._change(person, metadata=dict(metadata))

    def delete_person(self, person: str) -> None:
        self._server.send("DELETE", _path("people", person), self._query())

    def image(self, image_id: str, *, max_side: int | None = None) -> bytes:
        """An enrolled image as JPEG or PNG, with no metadata."""
        query = self._query(max_side=max_side)
        return self._server.picture(self._server.send("GET", _path("images", image_id), query))

    def delete_image(self, image_id: str) -> None:
        self._server.send("DELETE", _path("images", image_id), self._query())

    def collections(self) -> list[replies.Collection]:
        response = self._server.send("GET", "collections")
        return self._server.read(replies.Collections, response).collections

    def show_collection(self) -> replies.Collection:
        response = self._server.send("GET", _path("collections", self.collection))
        return self._server.read(replies.Collection, response)

    def create_collection(self, framing: Framing | None = None) -> replies.Collection:
        """Create the collection unless it exists. The framing of an empty one can change."""
        settings = {"framing": framing} if framing else {}
        response = self._server.send("PUT", _path("collections", self.collection), json=settings)
        return self._server.read(replies.Collection, response)

    def delete_collection(self) -> None:
        """Erase the collection, with everyone in it."""
        self._server.send("DELETE", _path("collections", self.collection))

    def demo(self) -> replies.Demo:
        """Enrol rendered people in the collection `demo`, whichever this client's is."""
        return self._server.read(replies.Demo, self._server.send("POST", "demo", patient=True))

    def demo_probe(self, filename: str) -> bytes:
        return self._server.picture(self._server.send("GET", _path("demo", filename)))

    def _change(self, person: str, **change: object) -> replies.Profile:
        response = self._server.send("PATCH", _path("people", person), self._query(), json=change)
        return self._server.read(replies.Profile, response)

    def _query(self, **options: str | float | None) -> dict[str, str | float | None]:
        return {"collection": self.collection, **options}


def _path(*segments: str) -> str:
    """Dots are escaped too, or a person called `..` would be taken for a step up."""
    return "/".join(quote(segment, safe="").replace(".", "%2E") for segment in segments)
