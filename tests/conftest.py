import json
import os
import ssl
import threading
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.data import MODELS
from tests.scenes import enrol_portraits
from tests.servers import Server, postgres_admin
from tests.strict import sitecustomize

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    # Our own warnings are errors, here and in every process that a test starts.
    for rule in f"error:::{sitecustomize.OUR_MODULES}", "ignore::ResourceWarning":
        config.addinivalue_line("filterwarnings", rule)
    folders = str(Path(sitecustomize.__file__).parent), os.environ.get("PYTHONPATH")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    # Without bytecode, each of hundreds of processes would spend seconds compiling its imports.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@contextmanager
def _servers(folders):
    started = []

    def start(*arguments, wait=True, **settings):
        started.append(server := Server(folders.mktemp("server"), *arguments, **settings).launch())
        return server.wait() if wait else server

    try:
        yield start
    finally:
        for server in started:
            server.stop()


@pytest.fixture
def start_server(tmp_path_factory):
    """Start fresh servers, as in `start_server("--workers", 2, api_key="k")`."""
    with _servers(tmp_path_factory) as start:
        yield start


@pytest.fixture(scope="module")
def start_module_server(tmp_path_factory):
    """The same, for servers that last as long as the module."""
    with _servers(tmp_path_factory) as start:
        yield start


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server with default settings for all tests, which keep to collections of their own."""
    with _servers(tmp_path_factory) as start:
        yield start()


@pytest.fixture(scope="session")
def networks_server(tmp_path_factory):
    """The same with the networks, for tests that are marked `needs_networks`."""
    with _servers(tmp_path_factory) as start:
        yield start(model_dir=MODELS)


@pytest.fixture(scope="session")
def house(tmp_path_factory):
    """A server with a door key and low limits, which knows the portraits of heads 1 and 2."""
    with _servers(tmp_path_factory) as start:
        server = start(door_key="door", max_files=40, max_faces=5)
        enrol_portraits(server.api, "default", ada=1, bob=2)
        yield server


@pytest.fixture
def collection(server):
    """The name of a new collection with whole framing, on the shared server."""
    server.api.create(name := uuid.uuid4().hex)
    return name


@pytest.fixture
def api(server, collection):
    """A client of the shared server that adds `?collection=` to the calls that take it."""

    def add_collection(request):
        takes_it = (
            "/enroll",
            "/train",
            "/recognize",
            "/track",
            "/verify",
            "/clean",
            "/people",
            "/images",
        )
        if request.url.path.startswith(takes_it) and "collection" not in request.url.params:
            request.url = request.url.copy_add_param("collection", collection)

    with server.client(server.key, event_hooks={"request": [add_collection]}) as client:
        yield client


@pytest.fixture
def postgres_url(request):
    """A new, empty database on the PostgreSQL server for tests. Its parameter is an encoding."""
    name, encoding = f"t{uuid.uuid4().hex}", getattr(request, "param", "UTF8")
    with postgres_admin() as admin:
        kind = f"TEMPLATE template0 ENCODING '{encoding}' LOCALE 'C'"
        admin.exec_driver_sql(f"CREATE DATABASE {name} {kind}")
        yield admin.engine.url.set(database=name).render_as_string(hide_password=False)
        admin.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def database_url(request, tmp_path):
    """An empty database of each kind in turn."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return f"sqlite:///{tmp_path / 'anylight.db'}"


@pytest.fixture
def web():
    """Serve `answer(request)` on loopback, with TLS if given a certificate. Give the address."""
    servers = []

    def serve(answer, certificate=None):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                answer(self)

            def do_POST(self):
                self.json = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                self.send_response(answer(self))
                self.end_headers()

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        if certificate:
            certificate.configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        return f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()
