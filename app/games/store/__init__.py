"""Games in the database: their stored form, the queries, and committing a change."""
