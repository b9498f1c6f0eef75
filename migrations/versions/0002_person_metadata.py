"""Add a table for the metadata that a caller keeps on a person."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    owner = sa.ForeignKey("people.id", ondelete="CASCADE")
    op.create_table(
        "person_metadata",
        sa.Column("person_id", sa.String(32), owner, primary_key=True),
        sa.Column("padding", sa.LargeBinary, nullable=False),
        sa.Column("json", sa.Text, nullable=False),
    )
