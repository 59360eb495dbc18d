"""Keeping the database small: compacting games that are over, and deleting old ones."""
