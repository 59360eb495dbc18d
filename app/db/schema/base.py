"""What all the tables share."""

import sqlalchemy as sa

metadata = sa.MetaData(
    naming_convention={"pk": "%(table_name)s_pkey", "fk": "%(table_name)s_%(column_0_name)s_fkey"}
)


# Ids sort by their bytes: that is quicker than any locale's order, and the same everywhere.
Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def partial_index(name: str, *columns: str, where: str, unique: bool = False) -> sa.Index:
    only = sa.text(where)
    return sa.Index(name, *columns, unique=unique, postgresql_where=only, sqlite_where=only)
