"""`boardroom arena`."""

from app.errors import CannotRun


def arena() -> None:
    """Not built yet."""
    raise CannotRun("this command is not built yet")
