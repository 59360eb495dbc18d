"""The SQL for moderation."""
