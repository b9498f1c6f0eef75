"""Reading the subjects and photos of a running CompreFace. Nothing there is changed."""

from collections.abc import Iterator
from uuid import UUID

import httpx2
from pydantic import BaseModel, ValidationError

from anylight.client.connection import address_of, header_safe, http_client
from anylight.client.errors import Problem, Unreachable

_PAGE = 1000
_SECONDS = 60


class Example(BaseModel):
    image_id: UUID
    subject: str


class _Examples(BaseModel):
    faces: list[Example]
    total_pages: int


class _Subjects(BaseModel):
    subjects: list[str]


class _Error(BaseModel):
    message: str
    code: int


class CompreFace:
    """One recognition service, which its key picks."""

    def __init__(self, url: str, key: str) -> None:
        address = address_of(url)
        self.url = str(address.copy_with(userinfo=b"")).rstrip("/")
        self._http = http_client(
            address,
            base_url=f"{str(address).rstrip('/')}/api/v1/recognition",
            headers={"x-api-key": header_safe(key)},
            timeout=_SECONDS,
        )

    def close(self) -> None:
        self._http.close()

    def subjects(self) -> list[str]:
        return self._read(_Subjects, self._get("subjects")).subjects

    def examples(self) -> Iterator[Example]:
        number, pages = 0, 1
        while number < pages:
            page = self._read(_Examples, self._get("faces", page=number, size=_PAGE))
            yield from page.faces
            number, pages = number + 1, page.total_pages if page.faces else 0

    def photo(self, example: Example) -> bytes:
        """Empty if CompreFace was set to keep the embedding alone."""
        return self._get(f"faces/{example.image_id}/img").content

    def _get(self, path: str, **query: int) -> httpx2.Response:
        try:
            response = self._http.get(path, params=query)
        except httpx2.RequestError as error:
            cause = str(error) or type(error).__name__
            raise Unreachable(f"CompreFace does not answer at {self.url} ({cause}).") from error
        if not response.is_success:
            refusal = self._read(_Error, response)
            raise Problem(response.status_code, str(refusal.code), refusal.message)
        return response

    def _read[T: BaseModel](self, kind: type[T], response: httpx2.Response) -> T:
        try:
            return kind.model_validate_json(response.content)
        except ValidationError:
            status = f"{response.status_code} {response.reason_phrase}"
            raise Unreachable(
                f"What answers at {self.url} is not CompreFace 0.6 or later ({status})."
            ) from None
