"""Migrations, and the databases that are refused."""

import socket
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from anylight.settings import Settings
from anylight.store import collections, schema
from anylight.store.database import Database
from anylight.store.errors import StoreUnavailable
from anylight.store.tables import metadata


def test_the_migrations_make_the_tables(database_url):
    with closing(Database(database_url)) as database, database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"compare_type": True})
        assert compare_metadata(context, metadata) == []
        scripts = ScriptDirectory.from_config(schema.alembic_config(connection))
        assert [each.revision for each in scripts.walk_revisions()] == [*schema.VERSIONS][::-1]


def test_erasable_columns_follow_the_padding_in_the_real_tables(tmp_path):
    """Alembic's comparison does not look at the order of columns, on which erasure rests."""
    with closing(Database(f"sqlite:///{tmp_path}/a.db")) as database, database.reading() as read:
        for table in metadata.sorted_tables:
            columns = read.exec_driver_sql(f"PRAGMA table_info({table.name})")
            assert [column.name for column in columns] == table.columns.keys()


def test_a_newer_releases_database_is_refused_untouched(database_url, tmp_path):
    with closing(Database(database_url)) as database, database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for _ in range(2):
        with pytest.raises(StoreUnavailable, match=r"newer release.*9999"):
            Database(database_url)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    (file := tmp_path / "notes.txt").write_text("Dear Ada, " * 100)
    with pytest.raises(StoreUnavailable, match=r"notes\.txt: file is not a database"):
        Database(f"sqlite:///{file}")
    assert file.read_text() == "Dear Ada, " * 100


@pytest.mark.parametrize(
    "script",
    [
        "CREATE TABLE people (name)",
        "CREATE TABLE alembic_version (version_num)",
        "CREATE TABLE alembic_version AS SELECT '3f9c2b7e1a6d' AS version_num",
        "CREATE TABLE alembic_version AS SELECT '0001' AS version_num;"
        "CREATE TABLE collections (id)",
    ],
)
def test_another_programs_database_is_refused_untouched(tmp_path, script):
    with closing(sqlite3.connect(file := tmp_path / "other.db")) as other:
        other.executescript(script)
    before = file.read_bytes()
    with pytest.raises(StoreUnavailable, match="another program"):
        Database(f"sqlite:///{file}")
    assert file.read_bytes() == before


def opened_in(data_dir):
    return closing(Database(Settings(data_dir=data_dir, database_url=None).database))


@pytest.mark.parametrize("name", ["a?b", "a%20b", "a#b", "a@b:c", "my façades"])
def test_the_data_directory_is_a_path_and_no_url(tmp_path, name):
    with opened_in(tmp_path / name) as database:
        assert database.file == tmp_path / name / "anylight.db"
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(("name", "misplaced"), [("a?b", "a"), ("a%20b", "a b/anylight.db")])
def test_a_database_that_the_first_release_misplaced_is_found(tmp_path, name, misplaced):
    as_it_did = f"sqlite:///{tmp_path / name / 'anylight.db'}"
    with closing(Database(as_it_did)) as database, database.writing() as connection:
        collections.add(connection, "staff", "whole", 1)
    with opened_in(tmp_path / name) as database:
        assert database.file == tmp_path / misplaced
        assert database.glance("staff")


def test_other_files_in_those_places_are_left_alone(tmp_path):
    (tmp_path / "notes").write_text("Dear Ada, " * 100)
    with closing(sqlite3.connect(tmp_path / "other")) as other:
        other.executescript("PRAGMA journal_mode = WAL; CREATE TABLE collections (name)")
    for name in ("notes?", "other?"):
        with opened_in(tmp_path / name) as database:
            assert database.file.parent.name == name
    assert len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize("url", ["faces.db", "sqlite://", "sqlite:///:memory:", "mysql://a:pw@/d"])
def test_a_url_of_another_kind_is_refused_with_the_right_form(url):
    with pytest.raises(StoreUnavailable, match="must look like sqlite:////"):
        Database(url)


@pytest.mark.postgres
def test_a_server_that_is_away_is_named_without_its_password():
    pytest.importorskip("psycopg")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}/faces"
        with pytest.raises(StoreUnavailable, match=address) as refusal:
            Database(f"postgresql://ada:secret@{address}?sslpassword=secret")
    assert "secret" not in str(refusal.value)


@pytest.mark.postgres
@pytest.mark.parametrize("postgres_url", ["SQL_ASCII"], indirect=True)
def test_a_cluster_made_under_the_c_locale_holds_any_name(postgres_url):
    with closing(Database(postgres_url)) as database, database.writing() as connection:
        collections.add(connection, "佐藤", "whole", 1)
        assert collections.find(connection, "佐藤").name == "佐藤"


@pytest.mark.postgres
@pytest.mark.parametrize("postgres_url", ["LATIN1"], indirect=True)
def test_an_encoding_that_cannot_hold_every_name_is_refused(postgres_url):
    with pytest.raises(StoreUnavailable, match=r"LATIN1.*Use UTF8"):
        Database(postgres_url)
