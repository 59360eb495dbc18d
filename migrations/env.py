"""Alembic's entry point. `app.db.migrate` gives it a connection, already in a transaction."""

from alembic import context

from app.db.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,  # SQLite alters a table by copying it.
    transactional_ddl=True,
)
context.run_migrations()
