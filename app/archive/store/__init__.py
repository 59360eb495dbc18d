"""The SQL of archiving and pruning."""
