"""Running the application on uvicorn, in one process or several."""

import os
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from functools import partial

import uvicorn
from uvicorn.supervisors import Multiprocess

from anylight.api import logs
from anylight.api.app import create_app
from anylight.settings import Settings

_HEADER_BYTES = 64 * 2**10
_STOP_SECONDS = 25
_WORKER_SILENCE_SECONDS = 60
"""A worker that is importing or compiling on a busy machine has not hung."""


class _Supervisor(Multiprocess):
    def terminate_all(self) -> None:
        # While this copy is open, the system takes connections that no worker will answer.
        for listener in self.sockets:
            listener.close()
        super().terminate_all()


def listen(host: str, port: int) -> socket.socket:
    """Take the port before anything else is done. Early callers wait until it can answer.

    Binding alone would not take it: any number of sockets may bind a port that none listens on.
    """
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
    listener.bind((host, port))
    listener.listen()
    return listener


def run(settings: Settings, key: str | None, listener: socket.socket, workers: int) -> bool:
    """Serve until a signal says to stop. False if it could not start."""
    config = uvicorn.Config(
        partial(create_app, settings, key),
        factory=True,
        workers=workers,
        lifespan="on",
        # httptools is 0.1 ms quicker, but takes headers of any size, and drops the body of a
        # request that offers HTTP/2, as Java's client does by default.
        http="h11",
        h11_max_incomplete_event_size=_HEADER_BYTES,
        ws="none",
        log_config=logs.configuration(settings.log_level),
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=_STOP_SECONDS,
        timeout_worker_healthcheck=_WORKER_SILENCE_SECONDS,
    )
    if workers > 1:
        with tempfile.TemporaryDirectory(prefix="anylight-metrics-") as shared:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared
            supervisor = _Supervisor(config, sockets=[listener])
            supervisor.run()
        return all(
            process.exitcode != uvicorn.config.STARTUP_FAILURE for process in supervisor.processes
        )
    # Uvicorn raises the signal again once it has stopped, which would read as a failure.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    server = uvicorn.Server(config)
    with suppress(KeyboardInterrupt):
        server.run([listener])
    return server.started
