"""Who may call: hosts, origins and keys."""

import hashlib
import hmac
import ipaddress
from enum import StrEnum
from functools import cached_property, lru_cache
from urllib.parse import urlsplit

from starlette.requests import Request

from anylight.api import keys
from anylight.api.problems import Problem
from anylight.settings import Settings

KEY_HEADER = "X-API-Key"
_FORWARDING = ("x-forwarded-", "forwarded", "via", "x-real-ip", "cf-connecting-ip", "true-client-")


class Role(StrEnum):
    ANYONE = "anyone"
    DOOR = "door"
    OWNER = "owner"


class Guard:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._closed = needs_key(settings)
        # On a public address the key is the defence, and callers may use any name for the server.
        self._any_host = not (settings.allowed_hosts or is_loopback(settings.host))
        door_key = settings.door_key
        self._door_digest = _digest(door_key.get_secret_value()) if door_key else b""

    def admit(self, request: Request, needed: Role) -> Role:
        """The role of a caller who has passed `check_site`, if it is enough."""
        if needed is Role.ANYONE:
            return needed
        if request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            # Another site's <img> sends no Origin, and could learn who is enrolled.
            raise _foreign_origin()
        if not (self._closed or _came_from_afar(request)):
            return Role.OWNER
        role = self._role_of(request.headers.get(KEY_HEADER))
        if role is Role.DOOR and needed is Role.OWNER:
            raise not_for_the_door("The door key may only recognise and verify.")
        return role

    def check_site(self, request: Request) -> None:
        """Refuse what a page of another site sends through the owner's browser."""
        allowed = self._settings.allowed_hosts
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        name = _host_name(f"//{host}")
        if not (self._any_host or name in allowed or is_loopback(name)):
            detail = (
                "This server does not answer to that Host. "
                "Behind a proxy, name it in ANYLIGHT_ALLOWED_HOSTS."
            )
            raise Problem(403, "foreign_host", detail)
        if origin is None or origin in (f"http://{host}", f"https://{host}"):
            return
        if _host_name(origin) not in allowed:
            raise _foreign_origin()

    def _role_of(self, key: str | None) -> Role:
        where = f"On the server, {keys.COMMAND} prints it."
        if not key:
            raise Problem(401, "key_required", f"Send the key as {KEY_HEADER}. {where}")
        digest = _digest(key)
        if hmac.compare_digest(digest, self._owner_digest):
            return Role.OWNER
        if hmac.compare_digest(digest, self._door_digest):
            return Role.DOOR
        raise Problem(401, "wrong_key", f"That is not this server's key. {where}")

    @cached_property
    def _owner_digest(self) -> bytes:
        return _digest(keys.api_key(self._settings))


def needs_key(settings: Settings) -> bool:
    configured = settings.api_key or settings.door_key or settings.allowed_hosts
    return bool(configured) or not is_loopback(settings.host)


def not_for_the_door(cause: str) -> Problem:
    return Problem(403, "door_key", f"{cause} Use the full key for this.")


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _came_from_afar(request: Request) -> bool:
    if not (request.client and is_loopback(request.client.host)):
        return True
    return any(name.startswith(_FORWARDING) for name in request.headers)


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
