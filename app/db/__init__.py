"""The database: its URL, connections, schema and notices. Each feature's queries are its own."""
