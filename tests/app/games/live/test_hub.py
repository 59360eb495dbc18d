"""News from another replica."""

import asyncio
from types import SimpleNamespace

import pytest

from app.db.database import Unavailable
from app.games.game import Stamped
from app.games.live import hub
from app.games.output.update import Update
from app.runtime.tasks import Tasks


def game_at(game_id, seq):
    return SimpleNamespace(id=game_id, seq=seq, is_open=True, people={})


class Stored:
    """Stands for the loader, with games that have all reached `seq`. An event is its own `seq`."""

    def __init__(self):
        self.seq, self.reads = 1, []
        self.during_a_shared_read = lambda news: None

    async def news(self, after):
        self.reads.append(sorted(after))
        news = {game_id: self._update(game_id, seq) for game_id, seq in after.items()}
        self.during_a_shared_read(news)
        return news

    async def updates_after(self, game_id, after):
        self.reads.append(game_id)
        return self._update(game_id, after)

    def _update(self, game_id, after):
        change = Stamped(self.seq, 0, 0, "player", tuple(range(after + 1, self.seq + 1)))
        return Update(game_at(game_id, self.seq), [change])


def follow(here, game_id):
    """A way to wait for a game's next events, up to a `seq`."""
    woken = asyncio.Event()
    feed = here.follow(game_id, lambda _: woken.set())
    here.open(feed, game_at(game_id, 1), 1)
    feed.take()

    async def news(upto):
        found = []
        while feed.seq < upto:
            await asyncio.wait_for(woken.wait(), 30)
            woken.clear()
            found += [change.events for update in feed.take() for change in update.changes]
        return found

    return news


@pytest.fixture
def stored():
    return Stored()


@pytest.fixture
def here(stored):
    return hub.Hub(stored, Tasks())


def refuse(_):
    raise Unavailable


def fail(_):
    raise ValueError("a game is stored in a later format")


@pytest.mark.parametrize(
    ("mishap", "read_alone"),
    [
        (lambda _: None, []),
        (lambda news: news.pop("b"), ["b"]),
        (refuse, ["a", "b"]),
        (fail, ["a", "b"]),
    ],
)
async def test_games_share_a_read_and_any_that_it_misses_is_read_alone(
    here, stored, mishap, read_alone
):
    viewers = [follow(here, game_id) for game_id in "aab"]
    stored.seq, stored.during_a_shared_read = 3, mishap
    for game_id in "ab":
        here.hear(game_id, 3)
    assert [await news(3) for news in viewers] == [[(2, 3)]] * 3
    assert stored.reads == [["a", "b"], *read_alone]


async def test_what_is_heard_of_during_a_read_comes_in_the_next(here, stored):
    def move_again(_):
        stored.seq = 3
        here.hear("a", 3)

    news, stored.seq, stored.during_a_shared_read = follow(here, "a"), 2, move_again
    here.hear("a", 2)
    assert (await news(3), stored.reads) == ([(2,), (3,)], [["a"], ["a"]])
