"""Create the first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "collections",
        sa.Column("id", sa.String(32), primary_key=True),
        _required("name", sa.Text),
        _required("framing", sa.String(16)),
        _required("recipe", sa.Integer),
        _required("revision", sa.BigInteger),
        _required("images_revision", sa.BigInteger),
        sa.Column("svm_revision", sa.BigInteger),
        sa.UniqueConstraint("name"),
    )
    op.create_table(
        "people",
        sa.Column("id", sa.String(32), primary_key=True),
        _part_of("collections", "collection_id"),
        _required("serial", sa.BigInteger),
        _required("revision", sa.BigInteger),
        _required("name_bucket", sa.Integer),
        _required("created_at", sa.DateTime(timezone=True)),
        _required("padding", sa.LargeBinary),
        _required("name", sa.Text),
        sa.UniqueConstraint("collection_id", "serial"),
        sa.UniqueConstraint("collection_id", "revision"),
        sa.Index("ix_people_collection_id_name_bucket", "collection_id", "name_bucket"),
    )
    op.create_table(
        "removals",
        _part_of("collections", "collection_id"),
        _required("revision", sa.BigInteger),
        _required("serial", sa.BigInteger),
        sa.PrimaryKeyConstraint("collection_id", "revision"),
    )
    op.create_table(
        "images",
        sa.Column("id", sa.String(32), primary_key=True),
        _part_of("people", "person_id"),
        _required("position", sa.Integer),
        _required("created_at", sa.DateTime(timezone=True)),
        _required("padding", sa.LargeBinary),
        _required("sha256", sa.String(64)),
        _required("filename", sa.Text),
        _required("face", sa.LargeBinary),
        _required("original", sa.LargeBinary),
        sa.UniqueConstraint("person_id", "position"),
    )
    op.create_table(
        "models",
        _part_of("people", "person_id"),
        _required("recipe", sa.Integer),
        _required("padding", sa.LargeBinary),
        _required("arrays", sa.LargeBinary),
        sa.PrimaryKeyConstraint("person_id"),
        sa.Index("ix_models_recipe", "recipe"),
    )
    op.create_table(
        "svms",
        _part_of("collections", "collection_id"),
        _required("part", sa.Integer),
        _required("padding", sa.LargeBinary),
        _required("arrays", sa.LargeBinary),
        sa.PrimaryKeyConstraint("collection_id", "part"),
    )
    op.create_table(
        "trainings",
        _part_of("collections", "collection_id"),
        _required("stage", sa.String(16)),
        _required("done", sa.Integer),
        _required("total", sa.Integer),
        _required("reported_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("collection_id"),
    )


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _part_of(table: str, name: str) -> sa.Column[str]:
    owner = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.String(32), owner, nullable=False)
