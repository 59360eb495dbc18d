"""What is on offer: rulesets and house bots."""

from fastapi import Response

from app.games import examples
from app.http.responses import answer
from app.http.routing import Answer, Routes
from app.players.auth import Address
from boardroom.bots.house import HOUSE_BOTS
from boardroom.wire.players import HouseBot, HouseBots
from boardroom.wire.problems import Refusal
from boardroom.wire.rulesets import Ruleset, Rulesets, describe
from engine import RULESETS, Malformed
from engine.internal import ruleset

routes = Routes("catalogue", "Rulesets and house bots.", "/v1")

_SHARED = {"Cache-Control": "public, max-age=300"}


@routes.get("/rulesets", "listRulesets", Answer(Rulesets, examples.rulesets))
async def list_rulesets(_: Address) -> Response:
    """Every ruleset, with its chains, options and prices."""
    return answer(Rulesets(tuple(map(describe, RULESETS.values()))), headers=_SHARED)


@routes.get(
    "/rulesets/{ruleset_id}",
    "getRuleset",
    Answer(Ruleset, examples.ruleset),
    problems=["ruleset_not_found"],
)
async def read_a_ruleset(ruleset_id: str, _: Address) -> Response:
    """One ruleset's chains, tiers, colours and options, and the table of prices and bonuses."""
    try:
        return answer(describe(ruleset(ruleset_id)), headers=_SHARED)
    except Malformed as error:
        raise Refusal("ruleset_not_found", str(error)) from None


@routes.get("/bots", "listBots", Answer(HouseBots, examples.house_bots))
async def list_house_bots(_: Address) -> Response:
    """The bots that can fill a seat. None of them sees a hand or the deck."""
    bots = tuple(HouseBot(name, bot.description) for name, bot in HOUSE_BOTS.items())
    return answer(HouseBots(bots), headers=_SHARED)
