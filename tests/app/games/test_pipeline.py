"""The pipeline, on a real database. Moves asked for with no `await` between share a batch."""

import asyncio

import pytest

import engine
from app.db.database import Database, Unavailable
from app.db.migrate import prepare
from app.db.notices import Notices
from app.db.schema.players import players
from app.db.url import parse_address
from app.games.commands import create, ordering, play, seating
from app.games.commands.deadlines import IdleLimits
from app.games.commands.outages import KnownOutages
from app.games.live.hub import Hub
from app.games.loader import GameLoader
from app.games.pipeline import Pipeline
from app.games.store.batch import commit_batch
from app.games.store.changes import ChangeStore
from app.games.store.queries import GameStore
from app.games.store.rows import NO_EXTRAS, Quotas
from app.games.store.timers import TimerStore
from app.games.store.writer import Writer
from app.players.cache_validity import CacheValidity
from app.players.profiles import Profiles
from app.players.store import PlayerStore
from app.runtime.tasks import Tasks
from app.tournaments.store.changes import on_departure
from boardroom.wire.game_requests import NewGame
from boardroom.wire.orders import DisposeOrder, NewOrders
from boardroom.wire.problems import Refusal
from tests.app.games.tables import ADA, BOB
from tests.support.databases import holding


class Parts:
    """As much of a replica as changes a game."""

    def __init__(self, database):
        tasks, self.database = Tasks(), database
        profiles = Profiles(PlayerStore(database, on_departure))
        self.loader = GameLoader(
            GameStore(database),
            ChangeStore(database),
            profiles,
            CacheValidity(),
            KnownOutages(),
            IdleLimits(0, 0, 0, 0),
            100,
            tasks,
        )
        self.writer, hub = Writer(database), Hub(self.loader, tasks)
        self.pipeline = Pipeline(
            self.loader, self.writer, hub, Notices(), tasks, IdleLimits(0, 0, 0, 0), Quotas(), None
        )

    async def start_games(self, count):
        ids = []
        for _ in range(count):
            opened = await self.pipeline.open(create.new_game(NewGame(2), ADA, 0, []), NO_EXTRAS)
            await self.pipeline.change(
                opened.game.id, lambda g, now: seating.join(g, now, BOB, None)
            )
            ids.append(opened.game.id)
        return ids

    def move_in_each(self, ids, decisions):
        return asyncio.gather(*map(self.pipeline.change, ids, decisions), return_exceptions=True)

    async def moves_stored(self, ids):
        return [(await self.loader.load(each)).game.state.move_number for each in ids]


@pytest.fixture
async def parts(database_url):
    await prepare(parse_address(database_url), migrate=True)
    database = Database(parse_address(database_url))
    counts = dict.fromkeys(["created_at", "rated_games", "games_played", "games_won"], 0)
    blank = {"kind": "human", "standing": "active", **counts}
    rows = [{"id": each.id, "name": each.id, **blank} for each in (ADA, BOB)]
    await database.transact(lambda connection: connection.execute(players.insert(), rows))
    yield Parts(database)
    await database.close()


def move(number):
    def decide(game, now):
        player, first = game.seats[game.to_act].player, engine.legal_moves(game.state)[0]
        return play.players_move(game, now, player, number, first)

    return decide


def outcome(answer):
    if isinstance(answer, Exception):
        return answer.code if isinstance(answer, Refusal) else type(answer)
    return answer.game.state.move_number if answer.game.is_open else answer.game.status


async def test_a_timer_is_not_put_off_by_one_who_has_missed_a_new_order(parts):
    (id,) = await parts.start_games(1)
    before, timers = (await parts.loader.load(id)).game, TimerStore(parts.database)
    orders = NewOrders((DisposeOrder("toro", "sell"),))
    given = await parts.pipeline.change(id, lambda g, now: ordering.give(g, now, "ada", orders))
    await timers.put_off(before, None)
    assert await timers.claim(2**60, 1) == [id]
    await timers.put_off(given.game, None)
    assert await timers.claim(2**61, 1) == []


async def test_moves_in_different_games_are_one_commit(parts, monkeypatch):
    ids, sizes = await parts.start_games(3), []

    def counted(database, batch):
        sizes.append(len(batch))
        return commit_batch(database, batch)

    monkeypatch.setattr("app.games.store.writer.commit_batch", counted)
    assert list(map(outcome, await parts.move_in_each(ids, [move(0)] * 3))) == [1, 1, 1]
    assert (sizes, await parts.moves_stored(ids)) == ([3], [1, 1, 1])


def ending(game, now):
    return play.resign(game, now, 0, "player")


def faulty(game, now):
    raise ZeroDivisionError


@pytest.mark.parametrize(
    ("odd", "expected"),
    [
        (move(7), "stale_move"),
        (lambda game, now: None, 0),
        (ending, "finished"),
        (faulty, ZeroDivisionError),
    ],
)
async def test_what_is_no_plain_move_is_answered_and_fails_no_neighbour(parts, odd, expected):
    ids = await parts.start_games(3)
    answers = await parts.move_in_each(ids, [move(0), odd, move(0)])
    assert list(map(outcome, answers)) == [1, expected, 1]
    assert await parts.moves_stored(ids) == [1, 0, 1]


async def test_a_change_that_the_database_rejects_fails_no_neighbour(parts):
    ids = await parts.start_games(3)
    first, bad, last = await parts.move_in_each(
        ids, [move(0), lambda game, now: move(0)(game, now)._replace(by=None), move(0)]
    )
    assert (outcome(first), "decided_by" in str(bad), outcome(last)) == (1, True, 1)
    assert await parts.moves_stored(ids) == [1, 0, 1]


async def test_a_move_is_decided_again_if_another_replica_got_there_first(parts):
    ids = await parts.start_games(3)
    await Parts(parts.database).move_in_each(ids[:2], [move(0)] * 2)
    answers = await parts.move_in_each(ids, [move(0), move(1), move(0)])
    assert list(map(outcome, answers)) == ["stale_move", 2, 1]
    assert await parts.moves_stored(ids) == [1, 2, 1]


async def test_what_waits_behind_a_move_keeps_its_order(parts):
    [game], pipeline = await parts.start_games(1), parts.pipeline
    answers = [pipeline.change(game, move(0)), pipeline.change(game, move(1))]
    answers.append(pipeline.change(game, move(2)))
    assert list(map(outcome, await asyncio.gather(*answers))) == [1, 2, 3]
    assert outcome(await pipeline.change(game, move(3))) == 4


async def test_a_move_given_up_before_its_turn_is_not_made(parts):
    ids = await parts.start_games(2)
    parts.pipeline.change(ids[0], move(0)).cancel()
    await parts.pipeline.change(ids[1], move(0))
    assert await parts.moves_stored(ids) == [0, 1]
    assert outcome(await parts.pipeline.change(ids[0], move(0))) == 1


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
async def test_a_locked_game_has_its_move_once_it_is_free(parts, database_url):
    ids = await parts.start_games(2)
    async with holding(database_url, f"SELECT FROM games WHERE id = '{ids[0]}' FOR UPDATE"):
        locked, free = (parts.pipeline.change(each, move(0)) for each in ids)
        assert (outcome(await free), locked.done()) == (1, False)
    assert outcome(await locked) == 1


async def test_what_waits_past_its_deadline_is_refused_and_not_made_later(parts, monkeypatch):
    [game], may_commit = await parts.start_games(1), asyncio.Event()

    async def held_up(database, batch):
        await may_commit.wait()
        return await commit_batch(database, batch)

    monkeypatch.setattr("app.games.store.writer.commit_batch", held_up)
    under_way = parts.pipeline.change(game, move(0))
    monkeypatch.setattr("app.games.pipeline.DEADLINE_SECONDS", 0.2)
    with pytest.raises(Unavailable):
        await parts.pipeline.change(game, move(1))

    monkeypatch.undo()
    may_commit.set()
    assert outcome(await under_way) == 1
    assert outcome(await parts.pipeline.change(game, move(1))) == 2


async def test_a_commit_in_doubt_fails_those_waiting_too_and_is_read_again(parts, monkeypatch):
    ids, waiting = await parts.start_games(2), []

    async def lose_the_answer(database, batch):
        monkeypatch.undo()
        waiting.append(parts.move_in_each(ids[1:], [move(0)]))
        await commit_batch(database, batch)
        raise Unavailable

    monkeypatch.setattr("app.games.store.writer.commit_batch", lose_the_answer)
    answers = await parts.move_in_each(ids[:1], [move(0)]) + await waiting[0]
    assert (list(map(outcome, answers)), parts.loader.cached(ids[0])) == (["unavailable"] * 2, None)
    assert list(map(outcome, await parts.move_in_each(ids, [move(1), move(0)]))) == [2, 1]
