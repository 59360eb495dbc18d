"""Rated games, profiles and leaderboards."""

import asyncio

from tests.support.callers import ok, refusal
from tests.support.databases import run_sql
from tests.support.records import RECORDS
from tests.support.tables import Table

RATED = {"rated": True, "clock": {"move_seconds": 600}}


async def profile(player):
    return ok(await player.get(f"/v1/players/{player.id}"))


async def beat(winner, loser, moves=0, **settings):
    table = await Table.seat([winner, loser], **settings)
    await table.until_all_have_moved()
    await table.play(max(0, moves - table.number))
    return ok(await loser.do("resign", table.game))


async def test_a_rated_game_must_be_a_fair_one(visitor):
    ada, guest = await visitor.new_account(), await visitor.sign_up()
    for field, unfair in {
        "visibility": "private",
        "clock": None,
        "deck": RECORDS[0]["deck"],
        "first_seat": 0,
        "bots": ["random"],
        "options": {"start": "empty_board"},
    }.items():
        reply = await ada.post("/v1/games", {"seats": 2, **RATED, field: unfair})
        assert (reply.status_code, reply.json()["field"]) == (422, field)

    game = await ada.create(**RATED)
    assert refusal(await ada.do("bots", game, {"name": "random"})) == (409, "rated_game")
    assert refusal(await guest.do("join", game)) == (403, "account_required")
    assert refusal(await guest.post("/v1/games", {"seats": 2, **RATED}))[1] == "account_required"


async def test_only_a_rated_game_moves_ratings_and_only_once(visitor):
    ada, bob = await visitor.new_account(), await visitor.new_account()
    unrated = await beat(ada, bob)
    await beat(ada, bob, visibility="private")
    counted = {"rating": 1000, "rated_games": 0, "games_played": 1, "games_won": 1}
    assert (await profile(ada)).items() >= counted.items()

    table = await Table.seat([ada, bob], **RATED)
    await table.play(40)
    assert refusal(await ada.get(f"/v1/games/{table.id}/ratings")) == (409, "game_not_finished")
    await asyncio.gather(*(bob.do("resign", table.game) for _ in range(5)))
    ok(await ada.do("chat", table.game, {"text": "thanks"}))
    assert ok(await ada.do("rematch", table.game))["rated"]
    won, lost = await profile(ada), await profile(bob)
    assert (won["rating"], won["rated_wins"], lost["rating"], lost["rated_wins"]) == (
        1138,
        1,
        927,
        0,
    )
    assert ok(await visitor.get(f"/v1/games/{table.id}/ratings"))["seats"] == [
        {"seat": 0, "before": 1000, "after": 1138},
        {"seat": 1, "before": 1000, "after": 927},
    ]
    assert ok(await visitor.get(f"/v1/games/{unrated['id']}/ratings")) == {"seats": []}
    assert [(p["rated_games"], p["games_played"], p["games_won"]) for p in (won, lost)] == [
        (1, 2, 2),
        (1, 2, 0),
    ]


async def test_games_that_end_together_on_two_replicas_all_count(visit, replicas):
    ada, bob = [await visit(replica).new_account() for replica in replicas]
    tables = [await Table.seat([ada, bob][:: (-1) ** n], **RATED) for n in range(12)]
    await asyncio.gather(*(table.until_all_have_moved() for table in tables))
    for reply in await asyncio.gather(*(t.players[0].do("resign", t.game) for t in tables)):
        ok(reply)
    for player in (ada, bob):
        assert (await profile(player)).items() >= {"rated_games": 12, "games_won": 6}.items()
        first = ok(await player.get(f"/v1/players/{player.id}/ratings", limit=7))
        rest = ok(await player.get(f"/v1/players/{player.id}/ratings", cursor=first["next_cursor"]))
        history = first["items"] + rest["items"]
        assert ({each["game"] for each in history}, rest["next_cursor"]) == (
            {t.id for t in tables},
            None,
        )
        points = [(await profile(player))["rating"], *(each["before"] for each in history)]
        assert points == [*(each["after"] for each in history), 1000]


async def test_a_game_that_no_one_played_or_that_was_soon_resigned_raises_no_one(visitor):
    ada, bob = await visitor.new_account(), await visitor.new_account()
    unplayed = ok(await bob.do("resign", (await Table.seat([ada, bob], **RATED)).game))
    assert (unplayed["status"], (await ada.events(unplayed))[-1]["reason"]) == (
        "aborted",
        "no_show",
    )
    assert (await profile(bob)).items() >= {"rating": 1000, "rated_games": 0}.items()
    for _ in range(3):
        await beat(ada, bob, **RATED)
    assert (await profile(ada)).items() >= {"rating": 1000, "rated_wins": 0}.items()
    assert (await profile(bob))["rating"] < 1000


async def test_wins_by_one_opponents_resignation_raise_a_rating_once_a_day(visitor):
    ada, bob = await visitor.new_account(), await visitor.new_account()
    seen = []
    for next_day in (False, False, True):
        if next_day:
            age = f"UPDATE resignation_wins SET expires_at = 1 WHERE player_id = '{ada.id}';"
            run_sql(visitor.server.database_url, age)
        await beat(ada, bob, 40, **RATED)
        seen.append(await profile(ada))
    assert [each["rating"] for each in seen[:2]] == [1138, 1138]
    assert (seen[2]["rating"] > 1138, [each["rated_wins"] for each in seen]) == (True, [1, 1, 2])


async def test_after_two_no_shows_there_is_a_wait_before_any_rated_seat(visitor):
    ada, dodger = await visitor.new_account(), await visitor.new_account()
    taken_beforehand = ok(await dodger.do("join", await ada.create(3, **RATED)))
    for _ in range(2):
        dodged = ok(await dodger.do("resign", (await Table.seat([ada, dodger], **RATED)).game))
    for reply in (
        await dodger.do("join", await ada.create(**RATED)),
        await dodger.post("/v1/games", {"seats": 2, **RATED}),
        await dodger.do("rematch", dodged),
    ):
        assert refusal(reply) == (429, "must_wait")
    await ada.wait_for(taken_beforehand, lambda game: len(game["seats"]) == 1)
    await dodger.create(host_plays=False, **RATED)
    await Table.seat([ada, dodger])


async def test_leaderboards_keep_humans_and_bots_apart(serve, visit, database_url):
    visitor = visit(serve(database_url))
    ada, bob, _ = [await visitor.new_account(name) for name in ("ada", "bob", "unrated")]
    hal = await visitor.new_account("hal", kind="bot")
    await beat(bob, ada, 40, **RATED)
    await beat(hal, ada, **RATED)

    async def page(**query):
        found = ok(await visitor.get("/v1/leaderboard", **query))
        return [player["name"] for player in found["items"]], found["next_cursor"]

    assert await page() == (["bob", "ada"], None)
    assert await page(kind="bot") == (["hal"], None)
    assert await page(cursor=(await page(limit=1))[1]) == (["ada"], None)
    ok(await bob.call("DELETE", "/v1/me"))
    assert await page() == (["ada"], None)
