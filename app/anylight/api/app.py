"""Putting the application together."""

import asyncio
import gc
import logging
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from types import FrameType

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from anylight import web
from anylight.api import openapi, problems
from anylight.api.access import KEY_HEADER, Guard
from anylight.api.compreface import mounting
from anylight.api.metrics import Metrics
from anylight.api.middleware import Middleware
from anylight.api.routes import (
    cleaning,
    collections,
    demo,
    enrolment,
    operation,
    people,
    recognition,
)
from anylight.api.service import Service, open_service
from anylight.settings import Settings

_log = logging.getLogger(__name__)

_TRAINING_GRACE_SECONDS = 5
"""Half of what Docker allows between SIGTERM and SIGKILL."""


def create_app(settings: Settings, key: str | None) -> FastAPI:
    """`key` is the owner's. None leaves every call open."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Service]]:
        with open_service(settings) as service:
            _end_training_after_a_signal(service)
            # What start-up made lives on, so the collector need not pause requests to walk it.
            gc.freeze()
            _log.info("ready")
            yield {"service": service}
        _log.info("stopped")

    app = FastAPI(
        title="Anylight",
        version=version("anylight"),
        description=openapi.DESCRIPTION,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys(problems.EXPECTED, problems.handle),
        # Traces would carry names out of the process.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.add_middleware(Middleware, Guard(settings, key), Metrics())
    if settings.allowed_origins:
        # Outermost, as a preflight has no key, and so that the page can read a refusal too.
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.allowed_origins,
            allow_methods=["*"],
            allow_headers=[KEY_HEADER, "X-Request-ID"],
            expose_headers=["Retry-After", "X-Request-ID"],
            allow_private_network=True,
        )
    for group in (recognition, cleaning, enrolment, people, collections, demo, operation):
        app.include_router(group.router)
    mounting.mount(app)
    web.mount(app)
    openapi.complete(app)
    return app


def _end_training_after_a_signal(service: Service) -> None:
    """Uvicorn waits for requests under way, and a training can outlast anyone's patience."""
    loop = asyncio.get_running_loop()
    uvicorns = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def stop(number: int, frame: FrameType | None) -> None:
        give_up = service.context.stopping.set
        loop.call_soon_threadsafe(loop.call_later, _TRAINING_GRACE_SECONDS, give_up)
        if callable(handler := uvicorns[signal.Signals(number)]):
            handler(number, frame)

    for number in uvicorns:
        signal.signal(number, stop)
