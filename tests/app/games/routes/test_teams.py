"""A game with teams, from arranging its seats to its players' figures."""

import engine
from tests.support.callers import ok, refusal


async def test_the_host_arranges_the_teams_and_a_win_counts_for_each_partner(visitor):
    ada, bob, eve, dan = [await visitor.sign_up(name) for name in ("ada", "bob", "eve", "dan")]
    wrong_size = await ada.post("/v1/games", {"seats": 5, "options": {"teams": "two"}})
    assert refusal(wrong_size)[0] == 422
    game = await ada.create(4, options={"teams": "two"})
    ok(await bob.do("join", game))
    path, order = f"/v1/games/{game['id']}", {"players": [ada.id, None, bob.id]}
    ok(await ada.call("PUT", f"{path}/seats", order))

    seats = (await eve.read(game))["seats"]
    assert [(seat["seat"], seat["team"]) for seat in seats] == [(0, 0), (2, 0)]
    assert [seat["seat"] for seat in ok(await eve.get(f"{path}/presence"))["seats"]] == [0, 2]
    assert ok(await eve.get("/v1/games", player=bob.id))["items"][0]["seats"] == seats
    assert (await eve.events(game))[-1]["players"] == order["players"]
    assert refusal(await ada.do("start", game)) == (409, "not_enough_players")

    assert [ok(await each.do("join", game))["you"] for each in (eve, dan)] == [1, 3]
    for player in (bob, eve, dan):
        game = ok(await player.do("resign", game))
    standings = game["state"]["result"]["standings"]
    told = [(each["seat"], each["team"], each["rank"]) for each in standings]
    assert told == [(0, 0, 1), (2, 0, 1), (1, 1, 3), (3, 1, 3)]
    profiles = [ok(await visitor.get(f"/v1/players/{each.id}")) for each in (ada, bob, eve, dan)]
    assert [profile["games_won"] for profile in profiles] == [1, 1, 0, 0]
    record = engine.load_record(ok(await visitor.get(f"{path}/record")))
    assert engine.dump(engine.replay(record).result) == game["state"]["result"]
    assert (await visitor.events(game))[-1]["standings"] == standings
