"""A PostgreSQL that goes silent or read-only under a running server."""

import select
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest
from sqlalchemy import make_url

from anylight.store.database import Database
from anylight.store.errors import StoreUnavailable
from tests.data import crop_png
from tests.servers import postgres_admin, problem_of

pytestmark = pytest.mark.postgres


@pytest.fixture
def relay(postgres_url):
    """A way to the database at `url`. It swallows what the connections in `muted` send."""
    target = make_url(postgres_url)

    class Handler(BaseRequestHandler):
        def handle(self):
            relay.connections.append(near := self.request)
            with suppress(OSError), socket.create_connection((target.host, target.port)) as far:
                while True:
                    source = select.select([near, far], [], [])[0][0]
                    if not (data := source.recv(2**16)):
                        return
                    if not (relay.silent or near in relay.muted):
                        (far if source is near else near).sendall(data)

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as relay:
        relay.daemon_threads, relay.silent, relay.connections, relay.muted = True, False, [], []
        through = target.set(host="127.0.0.1", port=relay.server_address[1])
        relay.url = through.render_as_string(hide_password=False)
        threading.Thread(target=relay.serve_forever, args=(0.01,), daemon=True).start()
        yield relay
        relay.shutdown()


def with_ada(server):
    server.api.create("default")
    server.api.enrol_head("ada", 5)
    assert server.api.recognise(crop_png(5, 10))["person"] == "ada"
    return server.api


def test_silence_gives_503_to_a_whole_queue_at_once_and_then_it_recovers(start_server, relay):
    api = with_ada(server := start_server(database_url=relay.url, threads=2))
    picture = crop_png(5)
    calls = [
        lambda: api.upload("/recognize", picture),
        lambda: api.upload("/enroll", picture, person="ben"),
        lambda: api.get("/health"),
    ] * 10
    relay.silent, before = True, len(relay.connections)
    with ThreadPoolExecutor(len(calls)) as threads:
        for reply in threads.map(lambda call: call(), calls):
            problem_of(reply, 503, "database_unavailable")
    assert len(relay.connections) - before < len(calls) / 2  # Most did not wait to find out.
    relay.silent = False
    server.wait_until(lambda: api.get("/health").is_success)
    api.enrol("ben", crop_png(7))
    assert api.recognise(crop_png(7, 10))["person"] == "ben"


def test_a_slow_statement_is_waited_for_and_a_dead_connection_is_not(relay, monkeypatch):
    monkeypatch.setattr("anylight.store.postgres._SILENCE_SECONDS", 0.3)
    with closing(Database(relay.url)) as database:
        with database.writing() as connection:
            assert connection.exec_driver_sql("SELECT 1, pg_sleep(1.5)").scalar() == 1

        def write_as_the_line_dies():
            with database.writing():
                relay.muted += relay.connections

        with pytest.raises(StoreUnavailable):
            write_as_the_line_dies()
        with database.reading() as connection:
            assert connection.exec_driver_sql("SELECT 1").scalar() == 1


def test_read_only_refuses_writes_with_the_cause_and_recognition_goes_on(
    start_server, postgres_url
):
    name, api = make_url(postgres_url).database, with_ada(start_server(database_url=postgres_url))
    with postgres_admin() as admin:
        admin.exec_driver_sql(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        admin.exec_driver_sql(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s",
            (name,),
        )
        assert api.recognise(crop_png(5, 10))["person"] == "ada"
        for reply in (
            api.delete("/people/ada"),
            api.put("/collections/new"),
            api.post("/train"),
            api.upload("/enroll", crop_png(7), person="ben"),
        ):
            assert "read-only" in problem_of(reply, 503, "database_read_only")["detail"]
        # Only new connections will see this, as with a name that now leads to the new primary.
        admin.exec_driver_sql(f"ALTER DATABASE {name} RESET default_transaction_read_only")
    api.enrol("ben", crop_png(7))
    assert api.names() == ["ada", "ben"]
