"""The error that stops a command before it has begun."""


class CannotRun(Exception):
    """Something that the user must put right. Its message is one line, with no secret in it."""
