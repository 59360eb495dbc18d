"""Asking a bot for a move, off the event loop, so that a slow one holds up nothing else."""

import asyncio
import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Protocol, TypeVar

import engine
from boardroom.bots.house import Bot
from boardroom.client.seat_knowledge import knowledge_of
from boardroom.hosting.exec_bot import Program, RunningProgram
from boardroom.hosting.faults import BotFault, legal_move
from boardroom.wire.events import Entry
from boardroom.wire.games import Game

T = TypeVar("T")


class Decider(Protocol):
    """A bot at one seat. It makes one decision at a time, which may be cancelled."""

    async def decide(self, game: Game, entries: Sequence[Entry]) -> engine.Move:
        """A legal move, given all of the game's events so far. Raises `BotFault`."""

    async def close(self) -> None: ...


def decider_for(bot: Bot | Program) -> Decider:
    return _ProgramDecider(bot) if isinstance(bot, Program) else _FunctionDecider(bot)


class _FunctionDecider:
    def __init__(self, choose: Bot) -> None:
        self._choose = choose

    async def decide(self, game: Game, entries: Sequence[Entry]) -> engine.Move:
        known = knowledge_of(game, entries)
        answer = _on_a_thread(lambda: legal_move(self._ask(known), game.legal_moves))
        return await asyncio.wrap_future(answer)

    def _ask(self, known: engine.Knowledge) -> object:
        try:
            return self._choose(known)
        except BaseException as error:  # Even `sys.exit()` in one game must not end the others.
            raise BotFault.raised(error) from None

    async def close(self) -> None:
        pass


class _ProgramDecider:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._running: RunningProgram | None = None
        self._told = 0
        """How many events the running program has had."""

    async def decide(self, game: Game, entries: Sequence[Entry]) -> engine.Move:
        if self._running is None:
            self._running, self._told = self._program.start(), 0
        running, news, self._told = self._running, entries[self._told :], len(entries)
        answer = _on_a_thread(lambda: running.decide(game, news, math.inf))
        try:
            return await asyncio.wrap_future(answer)
        except BaseException:
            # Restart the program, or its late answer would be taken for the next decision's.
            self._running = None
            running.kill()
            answer.add_done_callback(lambda _: running.close())
            raise

    async def close(self) -> None:
        if running := self._running:
            self._running = None
            await asyncio.to_thread(running.close)


def _on_a_thread(work: Callable[[], T]) -> Future[T]:
    """Run on a new thread. Stuck calls would fill a pool, and Python waits for a pool at exit."""
    outcome = Future[T]()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="bot", daemon=True).start()
    return outcome
