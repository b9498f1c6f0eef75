"""The key that opens every call, and the keys for one collection that are derived from it."""

import hmac
import os
import re
import secrets
import tempfile
from contextlib import suppress

from anylight import paths
from anylight.settings import Settings

COMMAND = "`anylight key` (in the container: `docker compose exec anylight anylight key`)"

_FOR_A_COLLECTION = re.compile("c_((?:[0-9a-f]{2})+)_[0-9a-f]{32}")


def for_collection(key: str, collection: str) -> str:
    """It names its collection and proves that it was made from `key`, so none need be stored."""
    name = collection.encode()
    return f"c_{name.hex()}_{hmac.digest(key.encode(), name, 'sha256').hex()[:32]}"


def collection_of(key: str) -> str | None:
    """What a key claims to open. Only `for_collection` can tell whether it does."""
    found = _FOR_A_COLLECTION.fullmatch(key)
    return bytes.fromhex(found[1]).decode(errors="replace") if found else None


def api_key(settings: Settings) -> str:
    """The one configured, or else one kept in the data directory."""
    if settings.api_key:
        return settings.api_key.get_secret_value()
    file = settings.key_file
    if not paths.exists(file):
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Linked into place once whole: of processes that race, all end with the same key.
        with tempfile.NamedTemporaryFile("w", dir=settings.data_dir) as draft:
            print(secrets.token_urlsafe(32), file=draft, flush=True)
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                file.hardlink_to(draft.name)
    key = settings.stored_key()
    if file.stat().st_mode & 0o077:
        file.chmod(0o600)
    return key
