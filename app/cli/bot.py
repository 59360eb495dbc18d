"""`boardroom bot`."""

from app.errors import CannotRun


def bot() -> None:
    """Not built yet."""
    raise CannotRun("this command is not built yet")
