"""The SQL for tournaments."""
