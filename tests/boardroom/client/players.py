"""Bots that tests can watch and hold up, and short games for them."""

import asyncio
import random
import threading
from collections import Counter

import engine
from tests.boardroom.client.processes import PATIENCE


class Witness:
    """Plays at random, and notes each decision. `before` is called first, on the bot's thread."""

    def __init__(self, before=lambda known: None):
        self.decisions = []
        self._before = before

    def __call__(self, known):
        self._before(known)
        move = random.choice(known.legal_moves)
        self.decisions.append((known, move))
        return move

    async def has_moved(self, times):
        await until(lambda: len(self.decisions) >= times)


class Gate:
    """Holds up the threads that reach it, until it is opened."""

    def __init__(self):
        self.held, self._open = [], threading.Event()

    def __call__(self, known):
        if not self._open.is_set():
            self.held.append(known)
            self._open.wait(PATIENCE)

    async def holds(self, threads=1):
        await until(lambda: len(self.held) >= threads)

    def open(self):
        self._open.set()


async def until(holds):
    async with asyncio.timeout(PATIENCE):
        while not holds():
            await asyncio.sleep(0.01)


def decisions_in(record, seats):
    """What each of these seats knew at each of its moves, by the engine alone, and the move."""
    state, _ = engine.new_game(record.rules, record.players, record.deck, record.first_seat)
    found = Counter()
    for move in record.moves:
        if state.to_act in seats:
            found[engine.knowledge(state, state.to_act), move] += 1
        state, _ = engine.apply(state, move)
    assert state.result
    return found


async def against_the_house(client, **settings):
    """The id of a new game, in which the client must soon move."""
    return (await client.create_game(2, bots=["random"], **settings)).id


async def own_turn(client, game_id):
    """The game, once the client must move in it."""
    while not (game := await client.get_game(game_id)).legal_moves:
        await client.list_events(game_id, game.seq, wait=30)
    return game
