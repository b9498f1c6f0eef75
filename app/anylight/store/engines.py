"""Connecting to SQLite and to PostgreSQL."""

import sqlite3
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from sqlalchemy import URL, Engine, NullPool, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DatabaseError

from anylight.paths import exists, is_file
from anylight.store.errors import StoreUnavailable
from anylight.store.schema import is_ours
from anylight.store.tables import PAGE_BYTES

LOCK_SECONDS = 30
"""How long a write waits for its turn."""

_PRAGMAS = f"""
    PRAGMA page_size = {PAGE_BYTES};
    PRAGMA foreign_keys = ON;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
    PRAGMA journal_size_limit = {64 * 2**20};
"""


def url_of(address: str | Path) -> URL:
    """A URL of a SQLite file or of PostgreSQL, with the driver that this package uses."""
    if isinstance(address, Path):
        try:
            return _sqlite_url(address if exists(address) else _misplaced(address) or address)
        except OSError as error:
            raise StoreUnavailable(f"Cannot open {error.filename}: {error.strerror}.") from error
    try:
        url = make_url(address)
    except ArgumentError, ValueError:
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return _sqlite_url(Path(url.database))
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
        from anylight.store.postgres import Link
    except ImportError as error:
        message = 'PostgreSQL needs the postgres extra: pip install ".[postgres]"'
        raise StoreUnavailable(message) from error
    engine = create_engine(url, **options)
    event.listen(engine, "do_connect", lambda _dialect, _record, _, given: Link.to_server(given))
    return engine


def _sqlite_url(file: Path) -> URL:
    return URL.create("sqlite", database=str(file.expanduser().resolve()))


def _misplaced(file: Path) -> Path | None:
    """Release 0.1.0 read the path as a URL, so a ? or a % in it sent the database elsewhere."""
    there = Path(unquote(str(file).partition("?")[0]))
    if not is_file(there):
        return None
    # Opened so that nothing is written beside a file that may be another program's.
    looking = partial(sqlite3.connect, f"{there.resolve().as_uri()}?immutable=1", uri=True)
    try:
        ours = is_ours(inspect(create_engine("sqlite://", creator=looking, poolclass=NullPool)))
    except DatabaseError as error:
        if getattr(error.orig, "sqlite_errorcode", None) != sqlite3.SQLITE_NOTADB:
            raise StoreUnavailable(f"Cannot open {there}: {error.orig}") from error
        return None
    return there if ours else None


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript(_PRAGMAS)
