"""Alembic's entry point. `anylight.store.schema` hands it a connection that is in a transaction."""

from alembic import context

from anylight.store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
