"""What is on offer: rulesets and house bots."""

from fastapi import APIRouter, Response

from app.http.responses import answer
from app.http.routing import operation
from app.players.auth import Address
from boardroom.bots.house import HOUSE_BOTS
from boardroom.wire.players import HouseBot, HouseBots
from boardroom.wire.problems import Refusal
from boardroom.wire.rulesets import Ruleset, Rulesets, describe
from engine import RULESETS, Malformed
from engine.internal import ruleset

router = APIRouter(prefix="/v1", tags=["catalogue"])

_SHARED = {"Cache-Control": "public, max-age=300"}


@router.get("/rulesets", **operation("listRulesets", Rulesets, token="none"))
async def list_rulesets(_: Address) -> Response:
    """Every ruleset, with its chains, options and prices."""
    return answer(Rulesets(tuple(map(describe, RULESETS.values()))), headers=_SHARED)


@router.get(
    "/rulesets/{ruleset_id}",
    **operation("getRuleset", Ruleset, token="none", problems=["ruleset_not_found"]),
)
async def read_a_ruleset(ruleset_id: str, _: Address) -> Response:
    """One ruleset's chains, tiers, colours and options, and the table of prices and bonuses."""
    try:
        return answer(describe(ruleset(ruleset_id)), headers=_SHARED)
    except Malformed as error:
        raise Refusal("ruleset_not_found", str(error)) from None


@router.get("/bots", **operation("listBots", HouseBots, token="none"))
async def list_house_bots(_: Address) -> Response:
    """The bots that can fill a seat. None of them sees a hand or the deck."""
    bots = tuple(HouseBot(name, bot.description) for name, bot in HOUSE_BOTS.items())
    return answer(HouseBots(bots), headers=_SHARED)
