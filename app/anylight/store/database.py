"""Opening the database, and the three kinds of transaction."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DatabaseError, InterfaceError, InternalError, OperationalError

from anylight.store import schema
from anylight.store.engines import LOCK_SECONDS, open_engine, url_of
from anylight.store.errors import (
    ErasurePending,
    StoreBusy,
    StoreError,
    StoreReadOnly,
    StoreUnavailable,
    translated,
)
from anylight.store.turns import Turns

_RETRY_SECONDS = 0.01


class Database:
    """Safe to share between threads, and to open in many processes at once."""

    def __init__(self, address: str | Path) -> None:
        url = url_of(address)
        self.file = Path(str(url.database)) if url.drivername == "sqlite" else None
        self.location = str(self.file or url.set(query={}))
        self._engine = open_engine(url, pool_size=8, pool_pre_ping=self.file is None)
        self._glances = open_engine(url, pool_size=8, pool_reset_on_return=None)
        marker = "?" if self.file else "%s"
        self._revision_query = f"SELECT id, revision FROM collections WHERE name = {marker}"
        self._turn = partial(Turns(self.file).take, LOCK_SECONDS) if self.file else nullcontext
        self._erasure_pending = False
        try:
            self._prepare()
        except (OSError, DatabaseError, StoreError) as error:
            self.close()
            failure = error.__cause__ if isinstance(error, StoreError) else error
            cause = getattr(failure, "orig", error)
            raise StoreUnavailable(f"Cannot open {self.location}: {cause}") from error

    def close(self) -> None:
        self._glances.dispose()
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One unchanging view. Keep it short: erasure waits for readers."""
        begin = "BEGIN" if self.file else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        with self._connection() as connection:
            connection.exec_driver_sql(begin)
            yield connection
            connection.commit()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing, and on disk by the time it ends."""
        postgres = f"BEGIN; SET LOCAL lock_timeout = '{LOCK_SECONDS}s'"
        with self._turn(), self._connection() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.file else postgres)
            yield connection
            connection.commit()
        if self._erasure_pending:
            with suppress(ErasurePending):
                self._empty_journal()

    @contextmanager
    def erasing(self) -> Iterator[Connection]:
        """A write after which what it deleted is in none of SQLite's files."""
        with self.writing() as connection:
            yield connection
        self._empty_journal()

    def glance(self, collection: str) -> tuple[str, int] | None:
        """A collection's id and revision, or None if it takes a transaction to find out.

        Every recognition asks this, so it goes straight to the driver.
        """
        try:
            with closing(self._glances.raw_connection()) as connection:
                cursor = connection.cursor()
                cursor.execute(self._revision_query, (collection,))
                rows = cursor.fetchall()
        except self._glances.dialect.loaded_dbapi.Error:
            self._glances.dispose()
            return None
        return (rows[0][0], rows[0][1]) if rows else None

    def _prepare(self) -> None:
        if self.file and not self.file.exists():
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.file.touch(mode=0o600)
        with self.reading() as connection:
            current = schema.is_current(connection)
            if not self.file:
                _check_encoding(connection)
        if self.file:
            for suffix in ("", "-wal", "-shm"):
                with suppress(FileNotFoundError):
                    if (path := Path(f"{self.file}{suffix}")).stat().st_mode & 0o077:
                        path.chmod(0o600)
            with self._turn():
                if not self._insist("PRAGMA journal_mode = WAL", "wal"):
                    raise StoreUnavailable("SQLite needs a local disk, for its write-ahead log.")
        if not current:
            with self.writing() as connection:
                schema.migrate(connection)
        # The last process may have been killed between a deletion and this step.
        with suppress(ErasurePending):
            self._empty_journal()

    def _empty_journal(self) -> None:
        """Copy zeroed pages over the old ones, and cut the log that holds their earlier copies."""
        if not self.file:
            return
        try:
            with self._turn():
                self._erasure_pending = not self._insist("PRAGMA wal_checkpoint(TRUNCATE)", 0)
        except StoreError:
            self._erasure_pending = True
        if self._erasure_pending:
            raise ErasurePending(
                "The deletion is done, but its bytes are not yet overwritten: another program is "
                "holding the database open, or the disk is full. The next write finishes it."
            )

    def _insist(self, pragma: str, success: object) -> bool:
        """Repeat a pragma that, when another program is in its way, fails instead of waiting."""
        deadline = time.monotonic() + LOCK_SECONDS
        while time.monotonic() < deadline:
            with suppress(StoreBusy), self._connection() as connection:
                if connection.exec_driver_sql(pragma).scalar() == success:
                    return True
            time.sleep(_RETRY_SECONDS)
        return False

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except (OperationalError, InterfaceError, InternalError) as error:
            fault = translated(error.orig or error)
            if isinstance(fault, StoreReadOnly):
                # New connections may lead to the new primary.
                self.close()
            raise fault from error


def _check_encoding(connection: Connection) -> None:
    """SQL_ASCII stores whatever bytes it is given, so it too can hold any name."""
    encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise StoreUnavailable(f"It is in {encoding}, which cannot hold every name. Use UTF8.")
