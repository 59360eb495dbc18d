"""What every feature stands on: time, background tasks, limits, logs and metrics."""
