"""Closed sites: who may sign up, and who may read. `tests.app.access` tries every route on one."""

import pytest

from app.players.site_policy import SitePolicy
from app.runtime.limits import Limits
from app.settings import Settings
from boardroom.wire.problems import Refusal
from tests.support.callers import ok, refusal
from tests.support.operators import new_identity, new_key

CODE = "café 42"


def entry(**settings):
    return SitePolicy(Settings(**settings), Limits(enabled=True))


def outcome(site, code, address="here"):
    try:
        site.check_sign_up(code, address)
    except Refusal as error:
        return error.code
    return "ok"


@pytest.mark.parametrize(
    ("sign_up", "code", "expected"),
    [
        ("open", None, "ok"),
        ("open", "anything", "ok"),
        ("closed", CODE, "sign_up_closed"),
        ("code", CODE, "ok"),
        ("code", " cafe\u0301\xa042\n", "ok"),
        ("code", None, "sign_up_closed"),
        ("code", " ", "sign_up_closed"),
        ("code", "café 4", "sign_up_closed"),
        ("code", CODE * 100, "sign_up_closed"),
    ],
)
def test_who_may_sign_up(sign_up, code, expected):
    assert outcome(entry(sign_up=sign_up, sign_up_code=CODE), code) == expected


def test_guessing_the_code_shuts_out_that_address_alone():
    site = entry(sign_up="code", sign_up_code=CODE)
    assert {outcome(site, CODE) for _ in range(50)} == {"ok"}
    guesses = [outcome(site, f"guess {number}") for number in range(12)]
    assert guesses == ["sign_up_closed"] * 10 + ["rate_limited"] * 2
    assert (outcome(site, CODE), outcome(site, CODE, "elsewhere")) == ("rate_limited", "ok")


async def test_an_open_site_says_so(visitor):
    assert (
        ok(await visitor.get("/v1/site")).items()
        >= {"sign_up": "open", "anonymous_reads": True}.items()
    )


async def test_a_club_takes_its_code_and_shows_nothing_to_strangers(serve, visit):
    visitor = visit(serve(sign_up="Code", sign_up_code=CODE, anonymous_reads="off"))
    assert (
        ok(await visitor.get("/v1/site")).items()
        >= {"sign_up": "code", "anonymous_reads": False}.items()
    )
    no_code = await visitor.post("/v1/players", {"name": "ada"})
    assert (*refusal(no_code), no_code.json()["field"]) == (403, "sign_up_closed", "code")

    member = await visitor.sign_up(code=CODE)
    game = f"/v1/games/{(await member.create())['id']}"
    for path in (game, f"{game}/board.svg"):
        had = {"If-None-Match": (await member.get(path)).headers["etag"]}
        assert (await member.get(path, headers=had)).status_code == 304
        assert refusal(await visitor.get(path, headers=had)) == (401, "unauthenticated")
    assert CODE not in visitor.server.log


async def test_a_backend_still_signs_its_users_in_where_sign_up_is_closed(serve, visit):
    visitor = visit(serve(sign_up="closed"))
    assert refusal(await visitor.post("/v1/players", {"name": "ada"})) == (403, "sign_up_closed")
    assert "POST /v1/players" not in (await visitor.get("/v1/me")).json()["detail"]
    await (await new_identity(await new_key(visitor))).create()
