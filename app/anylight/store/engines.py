"""Connecting to SQLite and to PostgreSQL."""

import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from anylight.store.errors import StoreUnavailable
from anylight.store.tables import PAGE_BYTES

LOCK_SECONDS = 30
"""How long a write waits for its turn."""

_POSTGRES = {"connect_timeout": 10, "client_encoding": "utf8"}
_PRAGMAS = f"""
    PRAGMA page_size = {PAGE_BYTES};
    PRAGMA foreign_keys = ON;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
    PRAGMA journal_size_limit = {64 * 2**20};
"""


def parse_url(text: str) -> URL:
    """A URL of a SQLite file or of PostgreSQL, with the driver that this package uses."""
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return URL.create("sqlite", database=str(Path(url.database).expanduser().resolve()))
    raise StoreUnavailable(
        "ANYLIGHT_DATABASE_URL must look like sqlite:////path/to/anylight.db "
        "or postgresql://user:password@host/database."
    )


def open_engine(url: URL, **pool: Any) -> Engine:
    """An engine that begins no transaction by itself, so that callers choose which kind."""
    options = {"isolation_level": "AUTOCOMMIT", "hide_parameters": True, "max_overflow": -1, **pool}
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, connect_args={"timeout": LOCK_SECONDS}, **options)
        event.listen(engine, "connect", _configure_sqlite)
        return engine
    try:
        return create_engine(url, connect_args=_POSTGRES, **options)
    except ImportError as error:
        message = 'PostgreSQL needs the postgres extra: pip install ".[postgres]"'
        raise StoreUnavailable(message) from error


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript(_PRAGMAS)
