"""Who may call: hosts, origins and keys."""

import hashlib
import hmac
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import urlsplit

from starlette.requests import Request

from anylight.api import keys
from anylight.api.compreface import protocol
from anylight.api.problems import Problem
from anylight.gallery.names import DEFAULT_COLLECTION
from anylight.settings import Settings, is_loopback

KEY_HEADER = "X-API-Key"


class Role(StrEnum):
    ANYONE = "anyone"
    DOOR = "door"
    OWNER = "owner"


@dataclass(frozen=True)
class Admission:
    role: Role
    collection: str = DEFAULT_COLLECTION
    """The one that the key opens in CompreFace's protocol, whose calls name none."""


_ASSETS = "/static/"
_LESSER_ROLES = {
    "GET /health": Role.ANYONE,
    "GET /": Role.ANYONE,
    "GET /docs": Role.ANYONE,
    "GET /openapi.json": Role.ANYONE,
    f"GET {_ASSETS}": Role.ANYONE,
    "POST /recognize": Role.DOOR,
    "POST /verify": Role.DOOR,
    "POST /track": Role.DOOR,
    f"POST {protocol.PREFIX}/recognition/recognize": Role.DOOR,
}
"""Whatever is not listed is the owner's, so a new route is closed until it is added here."""


class Guard:
    """It stands before the router. With no `key`, whoever reaches the port is the owner."""

    def __init__(self, settings: Settings, key: str | None) -> None:
        self._allowed_hosts = settings.allowed_hosts
        # On a public address the key is the defence, and callers may use any name for the server.
        self._any_host = not (settings.allowed_hosts or is_loopback(settings.host))
        self._allowed_origins = settings.allowed_origins
        door_key = settings.door_key.get_secret_value() if settings.door_key else None
        both = {Role.OWNER: key, Role.DOOR: door_key}
        self._keys = {role: each for role, each in both.items() if key and each}

    def admit(self, request: Request) -> Admission:
        """The caller's role, if it is enough for the call."""
        path = request.scope["path"]
        # Probes of health come from orchestrators, by whatever address they like.
        if path != "/health":
            self._check_site(request)
        needed = _role_needed(request.method, path)
        if needed is Role.ANYONE:
            return Admission(needed)
        key_in_path = protocol.key_in(path)
        # A link that holds the key is made to be shown by another site.
        invited = request.headers.get("origin") in self._allowed_origins or (
            key_in_path and self._keys
        )
        site = request.headers.get("sec-fetch-site", "none")
        if site not in ("none", "same-origin") and not invited:
            # Another site's <img> sends no Origin, and could learn who is enrolled.
            raise _foreign_origin()
        key = key_in_path or request.headers.get(KEY_HEADER, "")
        collection = keys.collection_of(key) if protocol.covers(path) else None
        role = self._role_of(key, collection)
        if role is Role.DOOR and needed is Role.OWNER:
            raise not_for_the_door("The door key may only recognise, track and verify.")
        return Admission(role, collection or DEFAULT_COLLECTION)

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
        if origin is None or origin in (
            f"http://{host}",
            f"https://{host}",
            *self._allowed_origins,
        ):
            return
        if _host_name(origin) not in self._allowed_hosts:
            raise _foreign_origin()

    def _role_of(self, key: str, collection: str | None) -> Role:
        if not self._keys:
            return Role.OWNER
        where = f"On the server, {keys.COMMAND} prints it."
        if not key:
            raise Problem(401, "key_required", f"Send the key as {KEY_HEADER}. {where}")
        for role, own in self._keys.items():
            expected = keys.for_collection(own, collection) if collection else own
            if hmac.compare_digest(_digest(key), _digest(expected)):
                return role
        raise Problem(401, "wrong_key", f"That is not this server's key. {where}")


def not_for_the_door(cause: str) -> Problem:
    return Problem(403, "door_key", f"{cause} Use the full key for this.")


def _role_needed(method: str, path: str) -> Role:
    method = "GET" if method == "HEAD" else method
    path = _ASSETS if path.startswith(_ASSETS) else path
    return _LESSER_ROLES.get(f"{method} {path}", Role.OWNER)


def _foreign_origin() -> Problem:
    detail = (
        "A page of another site may not call this server. Use its own console, at /, "
        "or name the site in ANYLIGHT_ALLOWED_ORIGINS."
    )
    return Problem(403, "foreign_origin", detail)


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _digest(key: str) -> bytes:
    """Comparing digests hides the key's length too."""
    return hashlib.sha256(key.encode()).digest()
