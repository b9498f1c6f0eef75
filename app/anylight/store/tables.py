"""The tables. A change here needs a migration, and a test holds the two together."""

from datetime import UTC, datetime

from sqlalchemy import (
    BigInteger,
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)

PAGE_BYTES = 4096

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class Moment(TypeDecorator[datetime]):
    """A time in UTC, which SQLite would hand back with no zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, _: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


def _padding() -> Column[bytes]:
    """A page of zeros. Whatever must be erasable comes after it, and is in no index.

    When SQLite rebalances a tree it can leave a stale copy of a row's first page of bytes, which
    `secure_delete` misses. The rest of a row is in overflow pages, which are never copied and are
    zeroed when freed.
    """
    return Column("padding", LargeBinary, nullable=False, default=bytes(PAGE_BYTES))


def _part_of(table: str, name: str, *, primary_key: bool = False) -> Column[str]:
    owner = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return Column(name, String(32), owner, nullable=False, primary_key=primary_key)


collections = Table(
    "collections",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("framing", String(16), nullable=False),
    Column("recipe", Integer, nullable=False),
    # Counts every change. The other revisions, in all tables, are values that it once had.
    Column("revision", BigInteger, nullable=False),
    Column("images_revision", BigInteger, nullable=False),
    Column("svm_revision", BigInteger),
)

people = Table(
    "people",
    metadata,
    Column("id", String(32), primary_key=True),
    _part_of("collections", "collection_id"),
    # The revision at which the person joined: it says nothing of them, so it may outlive them.
    Column("serial", BigInteger, nullable=False),
    Column("revision", BigInteger, nullable=False),
    # Sixteen bits of a hash: enough to find a name quickly, and too few to give one away.
    Column("name_bucket", Integer, nullable=False),
    Column("created_at", Moment, nullable=False),
    _padding(),
    Column("name", Text, nullable=False),
    UniqueConstraint("collection_id", "serial"),
    UniqueConstraint("collection_id", "revision"),
    Index(None, "collection_id", "name_bucket"),
)

person_metadata = Table(
    "person_metadata",
    metadata,
    _part_of("people", "person_id", primary_key=True),
    _padding(),
    Column("json", Text, nullable=False),
)

removals = Table(
    "removals",
    metadata,
    _part_of("collections", "collection_id", primary_key=True),
    Column("revision", BigInteger, primary_key=True),
    Column("serial", BigInteger, nullable=False),
)

images = Table(
    "images",
    metadata,
    Column("id", String(32), primary_key=True),
    _part_of("people", "person_id"),
    Column("position", Integer, nullable=False),
    Column("created_at", Moment, nullable=False),
    _padding(),
    Column("sha256", String(64), nullable=False),
    Column("filename", Text, nullable=False),
    Column("face", LargeBinary, nullable=False),
    Column("original", LargeBinary, nullable=False),
    UniqueConstraint("person_id", "position"),
)

models = Table(
    "models",
    metadata,
    _part_of("people", "person_id", primary_key=True),
    Column("recipe", Integer, nullable=False, index=True),
    _padding(),
    Column("arrays", LargeBinary, nullable=False),
)

svms = Table(
    "svms",
    metadata,
    _part_of("collections", "collection_id", primary_key=True),
    Column("part", Integer, primary_key=True, autoincrement=False),
    _padding(),
    Column("arrays", LargeBinary, nullable=False),
)

trainings = Table(
    "trainings",
    metadata,
    _part_of("collections", "collection_id", primary_key=True),
    Column("stage", String(16), nullable=False),
    Column("done", Integer, nullable=False),
    Column("total", Integer, nullable=False),
    Column("reported_at", Moment, nullable=False),
)
