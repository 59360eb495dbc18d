"""News from another replica that no player is waiting on."""

import asyncio
from types import SimpleNamespace

from app.games.live import hub
from app.games.output.update import Update
from app.runtime.tasks import Tasks


def game_at(seq):
    return SimpleNamespace(id="game", seq=seq, is_open=True, people={})


class Stored:
    """Stands for the loader, with a game that has reached `seq`."""

    def __init__(self):
        self.seq, self.reads = 1, 0

    async def updates_after(self, _game_id, after, **_):
        self.reads += 1
        return Update(game_at(self.seq), range(after + 1, self.seq + 1))


def following(stored):
    """A hub, and a way to wait for the next events that it gives a viewer."""
    here, woken = hub.Hub(stored, Tasks()), asyncio.Event()
    feed = here.follow("game", lambda _: woken.set())
    here.open(feed, game_at(1), 1)
    feed.take()

    async def news():
        woken.clear()
        await asyncio.wait_for(woken.wait(), 30)
        return [list(update.entries) for update in feed.take()]

    return here, news


async def test_one_read_covers_a_move_and_the_next_that_ends_the_turn(monkeypatch):
    monkeypatch.setattr(hub, "_SECONDS_FOR_THE_REST_OF_A_TURN", 3600)
    here, news = following(stored := Stored())
    stored.seq = 2
    here.hear_soon("game", 2)
    await asyncio.sleep(0)
    stored.seq = 4
    here.hear("game", 4)
    assert (await news(), stored.reads) == ([[2, 3, 4]], 1)


async def test_it_comes_by_itself_if_the_player_stops_to_think(monkeypatch):
    monkeypatch.setattr(hub, "_SECONDS_FOR_THE_REST_OF_A_TURN", 0)
    here, news = following(stored := Stored())
    stored.seq = 2
    here.hear_soon("game", 2)
    assert await news() == [[2]]
