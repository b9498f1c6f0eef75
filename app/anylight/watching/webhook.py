"""Posting reports from a thread of their own, so that the receiver cannot hold up the video."""

import queue
import threading
import time
from collections.abc import Callable, Mapping

import httpx2

from anylight import certificates
from anylight.client.connection import http_client

_BACKLOG = 1000
_TIMEOUT = 10
_WAITS = (0.5, 2)
_PARTING = 10
"""Seconds that the backlog gets when the watch ends."""


class Webhook:
    """No message repeats its address, which is often the only secret that the receiver has."""

    def __init__(self, url: str, tell: Callable[[str], None]) -> None:
        fault = ValueError("The webhook should look like http://localhost:8123/api/webhook/door.")
        try:
            self._url = httpx2.URL(url)
        except httpx2.InvalidURL, UnicodeError:
            raise fault from None
        if self._url.scheme not in ("http", "https") or not self._url.host:
            raise fault
        self._http = http_client(self._url, timeout=_TIMEOUT)
        self._tell = tell
        self._backlog: queue.SimpleQueue[Mapping[str, object] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="webhook", daemon=True)
        self._thread.start()

    def send(self, report: Mapping[str, object]) -> None:
        if self._backlog.qsize() < _BACKLOG:
            self._backlog.put(report)
        else:
            self._tell(f"The webhook is {_BACKLOG:,} visits behind, so one was not sent.")

    def close(self) -> None:
        self._backlog.put(None)
        self._thread.join(_PARTING)
        if self._thread.is_alive():
            self._tell("The webhook is too slow, so the last visits were not sent.")

    def _work(self) -> None:
        with self._http:
            while (report := self._backlog.get()) is not None:
                if cause := self._deliver(report):
                    self._tell(f"The webhook did not take visit {report['visit']}: {cause}.")

    def _deliver(self, report: Mapping[str, object]) -> str | None:
        """Why it failed, if it did. What may have arrived is not sent again."""
        for wait in (0, *_WAITS):
            time.sleep(wait)
            try:
                response = self._http.post(self._url, json=report)
            except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
                if certificates.is_refused(error):
                    return f"its certificate is not trusted. {certificates.ADVICE}"
                cause = "nothing answers at its address"
                continue
            except httpx2.RequestError:
                return "it gave no answer"
            if response.is_success:
                return None
            cause = f"it answered {response.status_code}"
            if not (response.is_server_error or response.status_code == 429):
                break
        return cause
