"""The three kinds of transaction, on each database."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from filelock import FileLock, Timeout
from sqlalchemy import Engine, event

from anylight.store import collections, svms
from anylight.store import database as database_module
from anylight.store.database import Database
from anylight.store.errors import ErasurePending, StoreBusy


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as database:
        with database.writing() as connection:
            collections.add(connection, "c", "whole", 1)
        yield database


def advance(database, then=lambda: None):
    with database.writing() as connection:
        collections.advance(connection, collections.find(connection, "c", lock=True))
        then()


def test_a_write_that_fails_leaves_nothing(database):
    with pytest.raises(ZeroDivisionError):
        advance(database, then=lambda: 1 / 0)
    assert database.glance("c")[1] == 0
    advance(database)
    assert database.glance("c")[1] == 1


def test_a_collection_is_added_once(database):
    with database.writing() as connection:
        added = [collections.add(connection, name, "face", 1) for name in "cdd"]
        assert added == [False, True, False]
        assert collections.find(connection, "c").framing == "whole"


@pytest.fixture
def statements(tmp_path, monkeypatch):
    """What an old SQLite is given, each with whether other processes were locked out just then."""

    def note(statement):
        try:
            with FileLock(tmp_path / "a.db-lock", blocking=False):
                seen.append((statement, False))
        except Timeout:
            seen.append((statement, True))

    def trace(connection, _):
        connection.set_trace_callback(note)

    seen = []
    monkeypatch.setattr("sqlite3.dbapi2.sqlite_version_info", (3, 22, 0))
    event.listen(Engine, "connect", trace)
    with closing(Database(tmp_path / "a.db")) as database:
        with database.erasing() as connection:
            collections.add(connection, "c", "whole", 1)
        advance(database)
    event.remove(Engine, "connect", trace)
    return seen


def test_no_checkpoint_can_run_beside_a_commit(statements):
    writing, risky = False, []
    for statement, locked in statements:
        if writing or "wal_checkpoint" in statement:
            risky.append((statement, locked))
        writing = statement == "BEGIN IMMEDIATE" or (writing and statement != "COMMIT")
    assert {("COMMIT", True), ("PRAGMA wal_checkpoint(TRUNCATE)", True)} <= set(risky)
    assert [statement for statement, locked in risky if not locked] == []


def test_no_statement_needs_a_recent_sqlite(statements):
    text = " ".join(statement for statement, _ in statements)
    assert "INTO collections" in text
    assert "RETURNING" not in text
    assert "ON CONFLICT" not in text


def test_a_write_gives_up_on_a_turn_that_never_comes(tmp_path, monkeypatch):
    monkeypatch.setattr(database_module, "LOCK_SECONDS", 0.1)
    with closing(Database(tmp_path / "a.db")) as database:
        with FileLock(tmp_path / "a.db-lock"), pytest.raises(StoreBusy), database.writing():
            pass
        with database.writing() as connection:
            assert collections.add(connection, "c", "whole", 1)


def test_a_reader_keeps_one_view(database):
    with database.reading() as connection:
        before = collections.find(connection, "c")
        advance(database)
        assert collections.find(connection, "c") == before
    assert database.glance("c") == (before.id, 1)


def test_writers_take_turns(database, database_url):
    with closing(Database(database_url)) as other, ThreadPoolExecutor(8) as threads:
        list(threads.map(advance, [database, other] * 30))
    assert database.glance("c")[1] == 60


@pytest.mark.parametrize("size", [1, 999, 1000, 1001, 3000])
def test_an_svm_comes_back_whole_from_its_parts(database, monkeypatch, size):
    monkeypatch.setattr(svms, "_PART_BYTES", 1000)
    arrays = bytes(n % 251 for n in range(size))
    with database.writing() as connection:
        saved = svms.save(connection, collections.find(connection, "c", lock=True), arrays)
        assert svms.load(connection, saved) == arrays


def test_an_erasure_that_a_reader_holds_up_says_so_and_is_finished_later(tmp_path, monkeypatch):
    monkeypatch.setattr(database_module, "LOCK_SECONDS", 0.2)
    monkeypatch.setattr("anylight.store.engines.LOCK_SECONDS", 0.2)

    def erase():
        with database.erasing() as connection:
            collections.advance_images(connection, collection)

    def on_disk():
        return any(b"a secret" in file.read_bytes() for file in tmp_path.iterdir())

    with closing(Database(f"sqlite:///{tmp_path}/a.db")) as database:
        with database.writing() as connection:
            collections.add(connection, "c", "whole", 1)
            collection = svms.save(connection, collections.find(connection, "c"), b"a secret")
        with database.reading() as reader:
            collections.every(reader)
            with pytest.raises(ErasurePending):
                erase()
        assert on_disk()
        advance(database)
        assert not on_disk()
