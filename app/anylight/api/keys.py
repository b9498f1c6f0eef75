"""The key that opens every call: the one configured, or else one kept in the data directory."""

import os
import secrets
import tempfile
from contextlib import suppress

from anylight.settings import Settings

COMMAND = "`anylight key` (in the container: `docker compose exec anylight anylight key`)"


def api_key(settings: Settings) -> str:
    if settings.api_key:
        return settings.api_key.get_secret_value()
    file = settings.key_file
    if not file.exists():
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
