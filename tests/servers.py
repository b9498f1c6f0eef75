"""Real servers for tests: `anylight serve` in a process of its own, called over HTTP."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import httpx2
import pytest
from sqlalchemy import NullPool, create_engine, make_url

from tests.data import ENROLMENT_LIGHTS, crop_png

COMMAND = [sys.executable, "-m", "anylight"]
PATIENCE = 180
"""Seconds. The first start after an install compiles the kernels."""


class Api(httpx2.Client):
    """An httpx2 client, with short ways to upload. Keyword arguments become the query."""

    def upload(self, path, *files, person=None, **options):
        """Each file is its bytes, or a pair of a name and its bytes."""
        named = [f if isinstance(f, tuple) else (f"{n}.png", f) for n, f in enumerate(files)]
        form = {} if person is None else {"person": person}
        return self.post(path, params=options, data=form, files=[("file", f) for f in named])

    def enrol(self, person, *files, **options):
        return json_of(self.upload("/enroll", *files, person=person, **options), 201)

    def enrol_head(self, person, seed, **options):
        """Enrol crops of one rendered head, under enough lights for a full basis."""
        return self.enrol(
            person, *(crop_png(seed, *light) for light in ENROLMENT_LIGHTS), **options
        )

    def recognise(self, file, **options):
        """The largest face."""
        return json_of(self.upload("/recognize", file, **options))["faces"][0]

    def create(self, name, framing="whole"):
        assert self.put(f"/collections/{name}", json={"framing": framing}).is_success

    def names(self, **options):
        page = json_of(self.get("/people", params={"limit": 1000, **options}))
        return [person["name"] for person in page["people"]]


def json_of(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def problem_of(response, status, code):
    """The body of an error, once it is known to have the one shape."""
    problem = json_of(response, status)
    assert response.headers["content-type"] == "application/problem+json"
    assert (problem["status"], problem["code"]) == (status, code), problem
    assert problem["request_id"] == response.headers["x-request-id"]
    return problem


def answers(api, file, **options):
    """All that a trained collection says of a picture and of its people."""
    methods = ("relit", "pa_ransac", "svm")
    return [
        *(api.recognise(file, method=method, explain=True, **options) for method in methods),
        json_of(api.upload("/clean", file, **options)),
        json_of(api.get("/people", params=options)),
    ]


def postgres_admin():
    """A connection to the PostgreSQL server for tests, outside any test's own database."""
    if not (address := os.environ.get("ANYLIGHT_TEST_POSTGRES_URL")):
        pytest.skip("needs ANYLIGHT_TEST_POSTGRES_URL")
    url = make_url(address).set(drivername="postgresql+psycopg")
    options = {"isolation_level": "AUTOCOMMIT", "client_encoding": "utf8", "poolclass": NullPool}
    return create_engine(url, **options).connect()


class Server:
    """Settings are keywords: `api_key="k"` sets ANYLIGHT_API_KEY. It listens on a free port.

    It runs without the networks, and so fetches nothing, unless it is given a `model_dir`.
    """

    def __init__(self, folder, *arguments, **settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.data_dir = settings.setdefault("data_dir", folder / "data")
        settings.setdefault("networks", "on" if "model_dir" in settings else "off")
        self.env = {name: v for name, v in os.environ.items() if not name.startswith("ANYLIGHT_")}
        self.env |= {f"ANYLIGHT_{name.upper()}": str(v) for name, v in settings.items()}
        self._arguments = [str(argument) for argument in arguments]
        self._log = folder / "server.log"
        self._clients = []

    def launch(self, stdout=None):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*COMMAND, "serve", "--port", "0", *self._arguments],
                env=self.env,
                stdout=stdout or log,
                stderr=log,
            )
        return self

    def wait(self):
        """Until it answers. `url`, `key` and `api` change with each start."""
        self.wait_until(self._answers)
        file = Path(self.data_dir, "api-key")
        stored = file.read_text().strip() if file.exists() else None
        self.key = self.env.get("ANYLIGHT_API_KEY", stored)
        self.api = self.client(self.key)
        return self

    def wait_for(self, text, times=1):
        self.wait_until(lambda: self.log.count(text) >= times)

    def start(self):
        return self.launch().wait()

    def stop(self):
        """Ask it to stop, and give its exit code."""
        while self._clients:
            self._clients.pop().close()
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def client(self, key=None, **options):
        headers = options.pop("headers", {}) | ({"X-API-Key": key} if key else {})
        options = {"timeout": PATIENCE, "trust_env": False, "verify": False, **options}
        self._clients.append(Api(base_url=self.url, headers=headers, **options))
        return self._clients[-1]

    def command(self, *arguments):
        """Run `anylight ...` with this server's settings."""
        line = [*COMMAND, *map(str, arguments)]
        return subprocess.run(line, env=self.env, capture_output=True, text=True, timeout=PATIENCE)

    @property
    def log(self):
        return self._log.read_text()

    def metrics(self):
        """Each sample's value, by its name and labels."""
        lines = self.api.get("/metrics").text.splitlines()
        samples = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {name: float(value) for name, value in samples}

    def memory(self, kind="VmRSS"):
        """Bytes, on Linux."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * int(re.search(rf"{kind}:\s*(\d+)", status)[1])

    def cpu_seconds(self):
        """On Linux."""
        user, system = Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self.process.poll() is None or condition(), self.log
            assert time.monotonic() < deadline, self.log
            time.sleep(0.02)

    def _answers(self):
        if not (found := re.search(r"starting on (\S+)", self.log)):
            return False
        self.url = found[1]
        try:
            return httpx2.get(f"{self.url}/health", trust_env=False, verify=False).is_success
        except httpx2.TransportError:
            return False
