"""A club's evening on two replicas, with one who declines and one who never shows."""

import asyncio

import pytest
from openskill.models import PlackettLuce

from tests.support.callers import ok, refusal
from tests.support.tables import Table

pytestmark = pytest.mark.journey


async def test_an_organiser_seats_twelve_members_and_the_ratings_come_out_right(
    serve, visit, cluster
):
    replicas = [serve(url := cluster.new_database(), wait=False), serve(url)]
    replicas[0].wait_until_ready()
    people = [visit(replicas[n % 2]).new_account(f"member {n}") for n in range(15)]
    organiser, reserve, outsider, *members = [await each for each in people]
    groups = [members[:4], members[4:8], members[8:]]
    games = [
        await organiser.create(
            4,
            label=f"Friday, table {number}",
            invited=[member.id for member in group],
            host_plays=False,
            shuffle_seats=True,
            rated=True,
            clock={"move_seconds": 1 if number == 3 else 600},
        )
        for number, group in enumerate(groups, 1)
    ]

    decliner = groups[1].pop()
    ok(await decliner.do("leave", games[1]))
    for game in games:
        assert refusal(await outsider.do("join", game)) == (409, "game_full")
    (declined,) = (await organiser.read(games[1]))["declined_seats"]
    assert declined["player"]["id"] == decliner.id
    ok(await organiser.do("invitations", games[1], {"player": reserve.id}))
    groups[1].append(reserve)

    async def accept(member):
        (game,) = ok(await member.get("/v1/games", invited=True))["items"]
        ok(await member.do("join", game))

    await asyncio.gather(*(accept(member) for group in groups for member in group))
    played = [Table.of(await organiser.read(game), [*members, reserve]) for game in games[:2]]
    await asyncio.gather(*(table.play() for table in played))

    # Whoever must lead at the third table has accepted, but is not there.
    await organiser.wait_for(games[2], lambda game: game["status"] == "aborted")
    assert (await organiser.events(games[2]))[-1]["reason"] == "no_show"
    for player in (organiser, decliner, outsider, *groups[2]):
        profile = ok(await player.get("/v1/me"))
        assert (profile["rating"], profile["rated_games"]) == (1000, 0)

    model = PlackettLuce()
    by_place = [
        1000 + round(40 * new.ordinal())
        for (new,) in model.rate([[model.rating()] for _ in range(4)])
    ]
    for table in played:
        ranks = {each["seat"]: each["rank"] for each in table.game["state"]["result"]["standings"]}
        changes = ok(await outsider.get(f"/v1/games/{table.id}/ratings"))["seats"]
        assert [(change["seat"], change["before"]) for change in changes] == [
            (n, 1000) for n in range(4)
        ]
        for change in changes:
            rank = ranks[change["seat"]]
            shared = by_place[rank - 1 :][: list(ranks.values()).count(rank)]
            assert abs(change["after"] - sum(shared) / len(shared)) < 1
            profile = ok(await table.players[change["seat"]].get("/v1/me"))
            assert (profile["rating"], profile["rated_wins"]) == (change["after"], rank == 1)
    hosted = ok(await organiser.get("/v1/games", player="me"))["items"]
    assert [game["status"] for game in hosted] == ["aborted", "finished", "finished"]
