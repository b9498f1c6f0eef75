"""Server processes on loopback, and a thin client of them."""

import json
import os
import re
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from scripts.benchmark.calls import HEALTH, Request
from scripts.benchmark.timing import Job, jobs, seconds

_PATIENCE = 600
KEY = secrets.token_urlsafe(32)
_KEY = {"X-API-Key": KEY}


class WrongStatus(RuntimeError):
    pass


class Client:
    """One connection that is kept open. httpx2 would add a millisecond to both sides of a ratio."""

    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=_PATIENCE)
        self._last_used = 0.0

    def send(self, sent: Request) -> bytes:
        if time.monotonic() - self._last_used > 4:  # Uvicorn hangs up after 5 idle seconds.
            self.close()
        self._connection.request(sent.method, sent.target, sent.body, {**sent.headers, **_KEY})
        reply = self._connection.getresponse()
        body = reply.read()
        self._last_used = time.monotonic()
        if reply.status != sent.status:
            raise WrongStatus(f"{sent.method} {sent.target} gave {reply.status}: {body[:500]!r}")
        return body

    def close(self) -> None:
        self._connection.close()


@dataclass(frozen=True)
class Server:
    pid: int
    port: int
    client: Client
    launched: float
    """By `time.perf_counter`."""
    data_dir: Path

    @property
    def url(self) -> str:
        return f"127.0.0.1:{self.port}"

    def answer(self, sent: Request) -> Any:
        return json.loads(self.client.send(sent))

    def time(self, sent: Request) -> float:
        return seconds(self.client.send, sent)

    def jobs(self, requests: Iterable[Request]) -> list[Job]:
        return jobs(self.client.send, requests)

    def megabytes(self, peak: bool = False) -> float:
        return megabytes(self.pid, peak)


def megabytes(pid: int, peak: bool = False) -> float:
    """Resident memory, from Linux's /proc."""
    status = Path(f"/proc/{pid}/status").read_text()
    [kibibytes] = re.findall(rf"{'VmHWM' if peak else 'VmRSS'}:\s*(\d+)", status)
    return int(kibibytes) * 1024 / 1e6


def environment(data_dir: Path, models: Path | None) -> dict[str, str]:
    """Every setting at its default, and the networks if there are `models`."""
    inherited = {k: v for k, v in os.environ.items() if not k.upper().startswith("ANYLIGHT_")}
    return inherited | {
        "ANYLIGHT_DATA_DIR": str(data_dir),
        "ANYLIGHT_NETWORKS": "on" if models else "off",
        "ANYLIGHT_MODEL_DIR": str(models or ""),
        "ANYLIGHT_API_KEY": KEY,
    }


def anylight(
    data_dir: Path, models: Path | None, source: Path | None = None
) -> AbstractContextManager[Server]:
    """`source` holds another version of the package."""
    variables = environment(data_dir, models) | ({"PYTHONPATH": str(source)} if source else {})
    return _serving(["anylight", "serve"], data_dir, variables)


def opencv(models: Path, scratch: Path) -> AbstractContextManager[Server]:
    command = ["scripts.benchmark.peer.opencv_server", str(models), str(scratch)]
    return _serving(command, scratch, dict(os.environ))


@contextmanager
def _serving(command: list[str], data_dir: Path, variables: dict[str, str]) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    line = [sys.executable, "-m", *command, "--port", str(port)]
    with TemporaryFile("w+") as log, closing(Client(port)) as client:
        launched = time.perf_counter()
        process = subprocess.Popen(line, env=variables, stdout=log, stderr=log)
        try:
            while not _answers(client):
                if process.poll() is not None or time.perf_counter() > launched + _PATIENCE:
                    log.seek(0)
                    raise RuntimeError(f"{' '.join(line)} did not start:\n{log.read()}")
                time.sleep(0.01)
            yield Server(process.pid, port, client, launched, data_dir)
        finally:
            process.terminate()
            process.wait()


def _answers(client: Client) -> bool:
    try:
        client.send(HEALTH)
    except ConnectionError:
        client.close()
        return False
    return True
