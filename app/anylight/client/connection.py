"""Sending one request, and turning whatever goes wrong into one of the client's errors."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import httpx2
from pydantic import ValidationError

from anylight.client.errors import Problem, Unreachable
from anylight.client.files import File, named_bytes
from anylight.client.replies import ProblemDetails, Reply
from anylight.settings import Home, is_loopback

_KEY_HEADER = "X-API-Key"
_CONNECT_SECONDS = 5
_TRIES = 5
_PASSING = ("overloaded", "database_busy")
"""Refusals that changed nothing, so that any call may be sent again."""


class Connection:
    def __init__(self, url: str, key: str | None, timeout: float) -> None:
        address = address_of(url)
        self._home = Home() if is_loopback(address.host) and key is None else None
        key = header_safe(key or "")
        self.url = str(address.copy_with(userinfo=b"")).rstrip("/")
        self._timeout = timeout
        self._http = http_client(
            address, base_url=address, headers={_KEY_HEADER: key} if key else {}
        )

    def close(self) -> None:
        self._http.close()

    def send(
        self,
        method: str,
        path: str,
        query: Mapping[str, str | float | None] | None = None,
        *,
        files: Sequence[File] = (),
        person: str | None = None,
        json: object = None,
        patient: bool = False,
    ) -> httpx2.Response:
        """Options that are None are left out. A `patient` call waits for as long as it takes."""
        request = self._http.build_request(
            method,
            path,
            params={name: value for name, value in (query or {}).items() if value is not None},
            data=None if person is None else {"person": person},
            files=[("file", named_bytes(file)) for file in files],
            json=json,
            timeout=httpx2.Timeout(None if patient else self._timeout, connect=_CONNECT_SECONDS),
        )
        if self._home:
            # Read for each call, as the server may start, or get a new key, after the client does.
            with suppress(OSError):
                request.headers[_KEY_HEADER] = self._home.stored_key()
        tries = 1
        while not (response := self._exchange(request)).is_success:
            problem = self._problem(response)
            if problem.code not in _PASSING or tries == _TRIES:
                raise problem
            time.sleep(float(response.headers.get("Retry-After", 1)))
            tries += 1
        return response

    def read[T: Reply](self, kind: type[T], response: httpx2.Response) -> T:
        try:
            return kind.model_validate_json(response.content)
        except ValidationError:
            raise self._not_anylight(response) from None

    def picture(self, response: httpx2.Response) -> bytes:
        if not response.headers.get("Content-Type", "").startswith("image/"):
            raise self._not_anylight(response)
        return response.content

    def _exchange(self, request: httpx2.Request) -> httpx2.Response:
        try:
            return self._http.send(request)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise Unreachable(f"No server answers at {self.url} ({error}).") from error
        except httpx2.RequestError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise Unreachable(f"The server at {self.url} stopped answering ({cause}).") from error

    def _problem(self, response: httpx2.Response) -> Problem:
        if response.status_code == 413 and "json" not in response.headers.get("Content-Type", ""):
            return Problem(413, "body_too_large", "It is larger than the server's proxy allows.")
        details = self.read(ProblemDetails, response)
        return Problem(details.status, details.code, details.detail, details.refused)

    def _not_anylight(self, response: httpx2.Response) -> Unreachable:
        # A redirect is not followed, as the key and the faces would go with it.
        moved = f" to {response.headers['Location']}" if response.has_redirect_location else ""
        status = f"{response.status_code} {response.reason_phrase}{moved}"
        return Unreachable(f"What answers at {self.url} is not Anylight ({status}).")


def address_of(url: str) -> httpx2.URL:
    fault = ValueError("The server's address should look like http://localhost:8000.")
    try:
        address = httpx2.URL(url.strip() if "://" in url else f"http://{url.strip()}")
    except httpx2.InvalidURL:
        raise fault from None
    if address.scheme not in ("http", "https") or not address.host or (address.port or 0) > 65_535:
        raise fault
    # As copied from the console's address bar, it ends in a collection and a page.
    return address.copy_with(query=None, fragment=None)


def http_client(address: httpx2.URL, **options: Any) -> httpx2.Client:
    # HTTP_PROXY would send the keys and faces meant for this machine to another.
    local = is_loopback(address.host)
    try:
        # Plain HTTP has no use for SSL_CERT_FILE, and should not fail over it.
        authorities = httpx2.create_ssl_context(trust_env=address.scheme == "https")
    except OSError as error:
        raise ValueError(f"SSL_CERT_FILE names no file of certificates ({error}).") from None
    try:
        return httpx2.Client(verify=authorities, trust_env=not local, **options)
    except ImportError:
        raise ValueError("The environment names a SOCKS proxy, so install socksio.") from None


def header_safe(key: str) -> str:
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise ValueError("The key holds a character that is not printable ASCII.")
    return key
