"""What surrounds every request: the guard, its id, log line and metrics, and the last resort."""

import logging
import re
import secrets
import time
from urllib.parse import unquote

from starlette.requests import Request
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from anylight.api import problems
from anylight.api.access import Guard
from anylight.api.callers import Caller, current_caller
from anylight.api.compreface import protocol
from anylight.api.metrics import Metrics

_log = logging.getLogger("anylight.requests")

_USABLE_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}
_POLLED = {"/health", "/metrics"}
_SAFE_DEFAULTS = {
    b"cache-control": b"no-store",
    b"x-content-type-options": b"nosniff",
    b"cross-origin-resource-policy": b"same-origin",
}


class Middleware:
    def __init__(self, app: ASGIApp, guard: Guard, metrics: Metrics) -> None:
        self._app = app
        self._guard = guard
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._answer(scope, receive, send)
        elif scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": WS_1008_POLICY_VIOLATION})
        else:
            raise ValueError(f"Connections of type {scope['type']} are not served.")

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = time.perf_counter(), 0
        _keep_slashes_escaped(scope)
        scope["path"] = protocol.canonical_path(scope["method"], scope["path"])
        request = Request(scope)
        given = request.headers.get("x-request-id", "")
        request_id = given if _USABLE_ID.fullmatch(given) else secrets.token_hex(8)
        scope["state"].update(request_id=request_id, metrics=self._metrics)
        current_caller.set(caller := Caller(receive))

        async def send_stamped(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                stamp = {b"x-request-id": request_id.encode()}
                message["headers"] = [*(_SAFE_DEFAULTS | dict(message["headers"]) | stamp).items()]
            await send(message)

        try:
            scope["state"]["admission"] = self._guard.admit(request)
            await self._app(scope, caller.receive, send_stamped)
        except Exception as error:
            if not isinstance(error, problems.EXPECTED):
                _log.exception("fault", extra={"facts": {"request_id": request_id}})
            if not status:
                await (await problems.handle(request, error))(scope, receive, send_stamped)
        self._record(scope, status, time.perf_counter() - started)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        """Only the route's template is kept: a path or a query can hold a name."""
        route = getattr(scope.get("route"), "path_format", "other")
        method = scope["method"] if scope["method"] in _METHODS else "other"
        self._metrics.observe(method, route, status, seconds)
        facts = {
            "request_id": scope["state"]["request_id"],
            "method": method,
            "route": route,
            "status": status,
            "code": scope["state"].get("code"),
            "ms": round(1000 * seconds, 1),
        }
        routine = logging.DEBUG if route in _POLLED and status == 200 else logging.INFO
        _log.log(logging.WARNING if status >= 500 else routine, "request", extra={"facts": facts})


def _keep_slashes_escaped(scope: Scope) -> None:
    """So that `/people/a%2Fbasis` is the person `a/basis`, and not the basis of `a`."""
    if b"%" in scope["raw_path"]:
        segments = (unquote(segment) for segment in scope["raw_path"].split(b"/"))
        scope["path"] = "/".join(text.replace("%", "%25").replace("/", "%2F") for text in segments)
