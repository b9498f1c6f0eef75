"""Who may call: hosts, origins and keys."""

import hashlib
import hmac
from enum import StrEnum
from urllib.parse import urlsplit

from starlette.requests import Request

from anylight.api import keys
from anylight.api.problems import Problem
from anylight.settings import Settings, is_loopback

KEY_HEADER = "X-API-Key"


class Role(StrEnum):
    ANYONE = "anyone"
    DOOR = "door"
    OWNER = "owner"


_ASSETS = "/static/"
_LESSER_ROLES = {
    "GET /health": Role.ANYONE,
    "GET /": Role.ANYONE,
    "GET /docs": Role.ANYONE,
    "GET /openapi.json": Role.ANYONE,
    f"GET {_ASSETS}": Role.ANYONE,
    "POST /recognize": Role.DOOR,
    "POST /verify": Role.DOOR,
}
"""Whatever is not listed is the owner's, so a new route is closed until it is added here."""


class Guard:
    """It stands before the router. With no `key`, whoever reaches the port is the owner."""

    def __init__(self, settings: Settings, key: str | None) -> None:
        self._allowed_hosts = settings.allowed_hosts
        # On a public address the key is the defence, and callers may use any name for the server.
        self._any_host = not (settings.allowed_hosts or is_loopback(settings.host))
        self._owner_digest = None if key is None else _digest(key)
        door_key = settings.door_key
        self._door_digest = _digest(door_key.get_secret_value()) if door_key else b""

    def admit(self, request: Request) -> Role:
        """The caller's role, if it is enough for the call."""
        path = request.scope["path"]
        # Probes of health come from orchestrators, by whatever address they like.
        if path != "/health":
            self._check_site(request)
        needed = _role_needed(request.method, path)
        if needed is Role.ANYONE:
            return needed
        if request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            # Another site's <img> sends no Origin, and could learn who is enrolled.
            raise _foreign_origin()
        role = self._role_of(request.headers.get(KEY_HEADER))
        if role is Role.DOOR and needed is Role.OWNER:
            raise not_for_the_door("The door key may only recognise and verify.")
        return role

    def _check_site(self, request: Request) -> None:
        """Refuse what a page of another site sends through the owner's browser."""
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        name = _host_name(f"//{host}")
        if not (self._any_host or name in self._allowed_hosts or is_loopback(name)):
            detail = (
                "This server does not answer to that Host. "
                "Behind a proxy, name it in ANYLIGHT_ALLOWED_HOSTS."
            )
            raise Problem(403, "foreign_host", detail)
        if origin is None or origin in (f"http://{host}", f"https://{host}"):
            return
        if _host_name(origin) not in self._allowed_hosts:
            raise _foreign_origin()

    def _role_of(self, key: str | None) -> Role:
        if self._owner_digest is None:
            return Role.OWNER
        where = f"On the server, {keys.COMMAND} prints it."
        if not key:
            raise Problem(401, "key_required", f"Send the key as {KEY_HEADER}. {where}")
        digest = _digest(key)
        if hmac.compare_digest(digest, self._owner_digest):
            return Role.OWNER
        if hmac.compare_digest(digest, self._door_digest):
            return Role.DOOR
        raise Problem(401, "wrong_key", f"That is not this server's key. {where}")


def not_for_the_door(cause: str) -> Problem:
    return Problem(403, "door_key", f"{cause} Use the full key for this.")


def _role_needed(method: str, path: str) -> Role:
    method = "GET" if method == "HEAD" else method
    path = _ASSETS if path.startswith(_ASSETS) else path
    return _LESSER_ROLES.get(f"{method} {path}", Role.OWNER)


def _foreign_origin() -> Problem:
    detail = "A page of another site may not call this server. Use its own console, at /."
    return Problem(403, "foreign_origin", detail)


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _digest(key: str) -> bytes:
    """Comparing digests hides the key's length too."""
    return hashlib.sha256(key.encode()).digest()
