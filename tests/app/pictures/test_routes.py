"""Pictures, from a real server."""

from io import BytesIO
from xml.etree.ElementTree import fromstring

import pytest
from PIL import Image

from tests.support.callers import ok, refusal
from tests.support.tables import Table

FORMATS = pytest.mark.parametrize("ending", ["svg", "png"])


@pytest.fixture
def server(server_on):
    return server_on("sqlite")


async def picture(caller, table, ending, **more):
    return await caller.get(f"/v1/games/{table.id}/board.{ending}", **more)


async def test_both_formats_are_images_of_one_size_and_a_name_is_text(visitor):
    name = "<script>alert(1)</script>"
    table = await Table.seat([await visitor.sign_up(name), await visitor.sign_up("Zoë 王")])
    svg, png = await picture(visitor, table, "svg"), await picture(visitor, table, "png")
    assert [r.headers["content-type"] for r in (svg, png)] == ["image/svg+xml", "image/png"]
    root = fromstring(svg.content)
    assert Image.open(BytesIO(png.content)).size == (
        int(root.get("width")),
        int(root.get("height")),
    )
    assert [text for text in root.itertext() if text.startswith("<script>alert(")]
    assert "Zoë 王" in root.itertext()
    assert svg.headers["content-security-policy"] == "default-src 'none'; sandbox"


async def test_a_picture_can_be_asked_for_as_plain_bytes(visitor):
    table, plain = await Table.open(visitor), "application/octet-stream"
    reply = await picture(visitor, table, "png", headers={"Accept": plain})
    assert (reply.headers["content-type"], reply.content[:4]) == (plain, b"\x89PNG")


@FORMATS
async def test_the_tag_changes_when_the_picture_does(visitor, ending):
    table = await Table.open(visitor)
    tag = (await picture(visitor, table, ending)).headers["etag"]

    async def again():
        return await picture(visitor, table, ending, headers={"If-None-Match": tag})

    ok(await table.mover.do("chat", table.game, {"text": "hello"}))
    same = await again()
    assert (same.status_code, same.content, same.headers["etag"]) == (304, b"", tag)
    await table.step()
    moved = await again()
    assert moved.status_code == 200
    tag = moved.headers["etag"]
    ok(await table.mover.call("PATCH", "/v1/me", {"name": "renamed"}))
    assert (await again()).status_code == 200


@FORMATS
async def test_at_gives_the_picture_of_that_moment(visitor, ending):
    table = await Table.open(visitor)
    await table.play(4)
    then = await picture(visitor, table, ending)
    await table.play(4)
    past, now = await picture(visitor, table, ending, at=4), await picture(visitor, table, ending)
    assert past.content == then.content != now.content
    for at in (9, -1, "last"):
        reply = await picture(visitor, table, ending, at=at)
        assert (refusal(reply), reply.json()["field"]) == ((422, "invalid_request"), "at")


@FORMATS
async def test_a_player_gets_no_more_than_a_spectator_with_the_invite(visitor, ending):
    table = await Table.open(visitor, visibility="private", options={"holdings": "hidden"})
    own, invite = await picture(table.mover, table, ending), table.game["invite"]
    assert (await picture(visitor, table, ending, invite=invite)).content == own.content
    for wrong in ({}, {"invite": "wrong"}):
        reply = await picture(visitor, table, ending, headers={"If-None-Match": "*"}, **wrong)
        assert refusal(reply) == (404, "game_not_found")


async def test_games_that_differ_only_in_their_secrets_have_one_picture(visitor):
    players = [await visitor.sign_up(name) for name in ("ada", "bob")]
    settings = {"first_seat": 0, "options": {"holdings": "hidden", "start": "empty_board"}}
    tables = [await Table.seat(players, visibility="private", **settings) for _ in range(2)]
    first, second = [await picture(players[0], table, "svg") for table in tables]
    assert first.content == second.content
    assert ("holdings hidden" in first.text, "$6,000" in first.text) == (True, False)


async def test_pictures_count_against_their_callers_rate_of_reading(visit, serve):
    table = await Table.open(visit(serve(rate_limits="on")))
    greedy, other = table.players
    for _ in range(500):  # fewer than the rate of requests allows
        if not (reply := await picture(greedy, table, "png")).is_success:
            break
    assert (refusal(reply), "large answers" in reply.text) == ((429, "rate_limited"), True)
    assert (await picture(other, table, "png")).is_success
