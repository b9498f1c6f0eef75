"""Connections to PostgreSQL that notice when it has gone silent.

TCP's timeouts do not: a frozen server, or a proxy before a dead one, still acknowledges packets.
Nor will a plain deadline do, as a write may rightly wait for a lock, or erase a large collection.
So after a silence, a second connection asks whether the server is at work on the statement.
"""

import secrets
import time
from collections.abc import Mapping
from typing import Any, ClassVar, Self

from psycopg import Connection, Error, OperationalError
from psycopg.abc import PQGen
from psycopg.errors import ConnectionTimeout

_SILENCE_SECONDS = 3
_CONNECT_SECONDS = 3
_REST_SECONDS = 1
"""How long a silent server is left alone, so that a queue does not wait for it one by one."""
_NAME_LENGTH = 50
"""PostgreSQL keeps 63 characters of a connection's name, and the end must be among them."""
_AT_WORK = """
    SELECT 1 FROM pg_stat_activity
    WHERE application_name = %s AND state NOT LIKE 'idle%%'
        AND wait_event_type IS DISTINCT FROM 'Client'
"""


class Link(Connection[Any]):
    _silent_at: ClassVar[dict[str, float]] = {}
    """By server, as every connection to it shares the finding."""

    _given: Mapping[str, Any]
    _name: str
    """Unique. Unlike a process id, it passes through a pooler."""
    _is_probe = False

    @classmethod
    def to_server(cls, given: Mapping[str, Any]) -> Self:
        """`given` are the parameters of `psycopg.connect`."""
        cls._check_not_silent(given)
        name = f"{given.get('application_name', 'anylight')[:_NAME_LENGTH]} {secrets.token_hex(6)}"
        ours = {"application_name": name, "client_encoding": "utf8"}
        try:
            link = cls.connect(**{"connect_timeout": _CONNECT_SECONDS, **given, **ours})
        except ConnectionTimeout:
            cls._silent_at[_server(given)] = time.monotonic()
            raise
        link._given, link._name = given, name
        return link

    def wait[T](self, gen: PQGen[T], *args: Any, **kwargs: Any) -> T:
        return super().wait(self._watched(gen), *args, **kwargs)

    def _watched[T](self, exchange: PQGen[T]) -> PQGen[T]:
        """psycopg resumes an exchange ten times a second, with whether its socket is ready."""
        try:
            wanted, heard = next(exchange), time.monotonic()
            while True:
                if not (ready := (yield wanted)):
                    self._check_not_silent(self._given)
                    if time.monotonic() - heard < _SILENCE_SECONDS:
                        continue
                    # The answer may have come while the question was asked.
                    if not (self._server_is_at_work() or (ready := (yield wanted))):
                        raise _Silent
                wanted, heard = exchange.send(ready), time.monotonic()
        except StopIteration as end:
            result: T = end.value
            return result
        except _Silent:
            self.close()
            raise

    def _server_is_at_work(self) -> bool:
        if self._is_probe:
            return False
        try:
            with self.to_server({**self._given, "autocommit": True}) as probe:
                probe._is_probe = True
                return probe.execute(_AT_WORK, (self._name,)).fetchone() is not None
        except Error:
            return False

    @classmethod
    def _check_not_silent(cls, given: Mapping[str, Any]) -> None:
        found = cls._silent_at.get(_server(given))
        if found is not None and time.monotonic() - found < _REST_SECONDS:
            raise _Silent


class _Silent(OperationalError):
    def __str__(self) -> str:
        return "The server has stopped answering."


def _server(given: Mapping[str, Any]) -> str:
    return f"{given.get('host')}:{given.get('port')}"
