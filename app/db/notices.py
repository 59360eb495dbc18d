"""What replicas tell each other. A notice is only a hint: the tables are the truth."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeAlias

CHANNEL = "boardroom"

Notice: TypeAlias = tuple[str, ...]
"""A kind, and then its parts, as in `("player", id)`. None may hold a space or a colon."""


class Notices:
    """Passes each notice, from this process or another, to those who asked for its kind."""

    def __init__(self) -> None:
        self._subscribers = defaultdict[str, list[Callable[..., None]]](list)

    def subscribe(self, kind: str, hear: Callable[..., None]) -> None:
        """`hear` is called with the notice's parts."""
        self._subscribers[kind].append(hear)

    def deliver(self, notices: Iterable[Notice]) -> None:
        """A kind that no one asked for is skipped, so that a newer replica can add kinds."""
        for kind, *parts in notices:
            for hear in self._subscribers.get(kind, ()):
                hear(*parts)


def to_payload(origin: str, notices: Iterable[Notice]) -> str:
    """The text of a `NOTIFY`. The statement that commits a batch writes the same form, in SQL."""
    return " ".join([origin, *map(":".join, notices)])


def from_payload(text: str) -> list[Notice]:
    return [tuple(word.split(":")) for word in text.split()[1:]]
