"""The three kinds of bot, as the arena seats them. Only a house bot shares the arena's process."""

from contextlib import closing, suppress
from typing import Protocol

from boardroom.arena.transcript import Transcript
from boardroom.bots.house import HOUSE_BOTS, Bot
from boardroom.hosting.bot_loader import house_name, program_of
from boardroom.hosting.exec_bot import Program, RunningProgram
from boardroom.hosting.faults import BadBot, BotFault
from boardroom.hosting.python_bot import RunningFunction
from boardroom.hosting.python_bot_child import ask
from engine import Knowledge, Move

SEED_VARIABLE = "BOARDROOM_SEED"

_REPEATABLE = {"PYTHONHASHSEED": "0"}
"""Otherwise a Python bot would meet a set of tiles in a new order on each run."""


class Entrant(Protocol):
    """A bot that plays one game after another. `sit` and `decide` raise `BotFault`."""

    def sit(self, seed: int) -> None: ...

    def decide(self, known: Knowledge, transcript: Transcript) -> Move: ...

    def leave(self) -> None:
        """The game is over, whether or not the bot sat in it."""

    def close(self) -> None:
        """There are no more games."""


def entrant(spelling: str, move_seconds: float) -> Entrant:
    if name := house_name(spelling):
        return _HouseEntrant(HOUSE_BOTS[name].choose)
    if program := program_of(spelling):
        return _ProgramEntrant(program, move_seconds)
    return _FunctionEntrant(spelling, move_seconds)


def check(spelling: str, move_seconds: float) -> None:
    """Raise `BadBot` for a bot that could not play any game."""
    if house_name(spelling):
        return
    program = program_of(spelling)
    try:
        if program:
            program.start().end()
            return
        with closing(RunningFunction(spelling, move_seconds, _REPEATABLE)) as function:
            function.load()
    except BotFault as fault:
        raise BadBot(f"cannot load {spelling.strip()}: it {fault}") from None


class _HouseEntrant:
    def __init__(self, choose: Bot) -> None:
        self._choose = choose

    def sit(self, seed: int) -> None:
        """House bots share this process's `random`, which the referee seeds."""

    def decide(self, known: Knowledge, transcript: Transcript) -> Move:
        return ask(self._choose, known)

    def leave(self) -> None:
        pass

    close = leave


class _ProgramEntrant:
    def __init__(self, program: Program, move_seconds: float) -> None:
        self._program, self._seconds = program, move_seconds
        self._running: RunningProgram | None = None

    def sit(self, seed: int) -> None:
        self._running = self._program.start({**_REPEATABLE, SEED_VARIABLE: str(seed)})

    def decide(self, known: Knowledge, transcript: Transcript) -> Move:
        assert self._running is not None
        game, news = transcript.game_for(known), transcript.news_for(known.seat)
        return self._running.decide(game, news, self._seconds)

    def leave(self) -> None:
        if running := self._running:
            self._running = None
            running.close()

    close = leave


class _FunctionEntrant:
    def __init__(self, spelling: str, move_seconds: float) -> None:
        self._spelling, self._seconds = spelling, move_seconds
        self._running: RunningFunction | None = None
        self._seated = False

    def sit(self, seed: int) -> None:
        if self._running is None or self._running.ended:
            self._running = RunningFunction(self._spelling, self._seconds, _REPEATABLE)
            try:
                self._running.load()
            except BadBot as error:
                raise BotFault(f"no longer loads: {error}") from None
        self._running.begin(seed)
        self._seated = True

    def decide(self, known: Knowledge, transcript: Transcript) -> Move:
        assert self._running is not None
        return self._running.decide(known)

    def leave(self) -> None:
        if self._running and self._seated:
            self._seated = False
            with suppress(BotFault):  # The process has ended, so the next game starts another.
                self._running.finish()

    def close(self) -> None:
        if self._running:
            self._running.close()
