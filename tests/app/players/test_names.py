"""No one can pass for the site."""

import pytest

from app.players.names import is_reserved
from tests.support.callers import ok
from tests.support.operators import new_identity, new_key, new_moderator


@pytest.mark.parametrize(
    "name",
    [
        *("Deleted player", "deleted_player", "DeIeted  Player", "Banned player", "[Admin] Bob"),
        *(
            "Moderator",
            "M0derator 2",
            "Моdеrаtоr",
            "Modérator",
            "m o d e r a t o r",
            "Site operator",
        ),
    ],
)
def test_the_sites_own_names_are_reserved_however_they_are_disguised(name):
    assert is_reserved(name)


@pytest.mark.parametrize("name", ["Badminton fan", "Cooperator", "Player 1", "Moderate", "伊芙"])
def test_other_names_are_free(name):
    assert not is_reserved(name)


async def test_only_a_moderator_can_take_one(visitor):
    ada, named = await visitor.sign_up(), {"name": "Moderator"}
    for reply in (
        await visitor.post("/v1/players", named),
        await ada.call("PATCH", "/v1/me", named),
    ):
        assert (reply.status_code, reply.json()["field"]) == (422, "name")
    identity = await new_identity(await new_key(visitor), "Moderator")
    assert ok(await identity.get("/v1/me"))["name"] == "Player"
    ok(await (await new_moderator(visitor)).call("PATCH", "/v1/me", named))
