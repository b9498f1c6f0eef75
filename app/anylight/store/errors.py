"""The ways in which the database can fail, whichever database it is."""

import sqlite3


class StoreError(Exception):
    """The message is for the operator, and holds no data."""


class StorageFull(StoreError):
    pass


class StoreBusy(StoreError):
    pass


class StoreUnavailable(StoreError):
    pass


class StoreReadOnly(StoreError):
    pass


class ErasurePending(StoreError):
    pass


_FULL = "The database could not write to its disk, which is probably full. Nothing was changed."
_READ_ONLY = (
    "The database is read-only, as a standby is after a failover. Nothing was changed, and "
    "recognition goes on."
)
BUSY = "The database is busy with another write. Nothing was changed."


def translated(error: BaseException) -> StoreError:
    """What a driver's operational error means."""
    sqlite_code = getattr(error, "sqlite_errorcode", 0)
    sqlstate = getattr(error, "sqlstate", None)
    # A quota shows as a failed write, and a full disk can also stop the journal's index growing.
    full = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
    if sqlite_code in full or sqlstate == "53100":
        return StorageFull(_FULL)
    if sqlite_code & 0xFF == sqlite3.SQLITE_BUSY or sqlstate == "55P03":
        return StoreBusy(BUSY)
    if sqlite_code & 0xFF == sqlite3.SQLITE_READONLY or sqlstate == "25006":
        return StoreReadOnly(_READ_ONLY)
    return StoreUnavailable("The database cannot be reached or read.")
