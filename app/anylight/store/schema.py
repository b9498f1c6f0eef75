"""Bringing a database's tables up to this release."""

from pathlib import Path

from sqlalchemy import Connection, Inspector, inspect, text
lazy from alembic import command
lazy from alembic.config import Config

from anylight.store.errors import StoreUnavailable
from anylight.store.tables import metadata

VERSIONS = ("0001", "0002")
"""Every migration, oldest first. Knowing them spares an ordinary start the import of Alembic."""

_PACKAGE = Path(__file__).resolve().parents[1]
_IN_CHECKOUT = _PACKAGE.parents[1] / "migrations"
_IN_WHEEL = _PACKAGE / "migrations"
_POSTGRES_LOCK = int.from_bytes(b"anylight")


def is_current(connection: Connection) -> bool:
    """Whether no migration is due. Refuses another program's database, and a newer release's."""
    inspector = inspect(connection)
    tables = set(inspector.get_table_names())
    if not ("alembic_version" in tables and is_ours(inspector)):
        if clashing := sorted(tables & {"alembic_version", *metadata.tables}):
            raise StoreUnavailable(
                f"This database has another program's table '{clashing[0]}', and has been left "
                "as it is. Give Anylight a database of its own."
            )
        return False
    version = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if version is not None and version not in VERSIONS:
        raise StoreUnavailable(
            f"This database was written by a newer release of Anylight (schema {version}), "
            "and has been left as it is. Upgrade Anylight to open it."
        )
    return bool(version == VERSIONS[-1])


def is_ours(inspector: Inspector) -> bool:
    """Alembic's table cannot tell: many programs have one, and some a revision 0001 too."""
    columns = inspector.get_columns("collections") if inspector.has_table("collections") else []
    return {"framing", "images_revision"} <= {column["name"] for column in columns}


def migrate(connection: Connection) -> None:
    """Migrate within the caller's write transaction. Of processes that race, one does the work."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_POSTGRES_LOCK})")
    command.upgrade(alembic_config(connection), "head")


def alembic_config(connection: Connection) -> Config:
    scripts = _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    return config
