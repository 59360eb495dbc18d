"""Bots in any language: a line of JSON in for each decision, and a line of JSON out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import engine
from boardroom.hosting.faults import BotFault, legal_move
from boardroom.hosting.process import BotProcess, shown
from boardroom.wire.events import Entry
from boardroom.wire.games import Game
from engine.internal import read_json


@dataclass(frozen=True, slots=True)
class Program:
    """An `exec:` bot. It is started once for each game, so it may keep what it likes in memory."""

    command: tuple[str, ...]

    def start(self, environment: Mapping[str, str] | None = None) -> "RunningProgram":
        """Raises `BotFault` if the system refuses."""
        return RunningProgram(self.command, environment or {})


class RunningProgram(BotProcess):
    """A program that is playing one seat of one game. `close` it when the game is over."""

    def decide(self, game: Game, entries: Iterable[Entry], seconds: float) -> engine.Move:
        """Wait for a legal move, or raise `BotFault`.

        `entries` are the events that the program has not been told of yet, as its seat sees them.
        """
        events = b",".join(entry.to_json() for entry in entries)
        line = self.ask(b'{"game":%s,"events":[%s]}\n' % (engine.to_json(game), events), seconds)
        try:
            answer = read_json(line)
        except engine.Malformed:
            reason = f"wrote {shown(line)}, which is not JSON; log to standard error"
            raise BotFault(reason) from None
        return legal_move(answer, game.legal_moves)
