"""The bots that the server plays itself."""

import logging
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from boardroom.bots.shark import search, shark
from boardroom.bots.steady import steady
from engine import Knowledge, Move

log = logging.getLogger(__name__)

Bot: TypeAlias = Callable[[Knowledge], Move]


@dataclass(frozen=True, slots=True)
class HouseBot:
    description: str
    choose: Bot
    search: Callable[[Knowledge, float], Move] | None = None
    """For a bot that thinks: `choose` within so many seconds. Run it in another process."""


def at_random(known: Knowledge) -> Move:
    return random.choice(known.legal_moves)


HOUSE_BOTS: Mapping[str, HouseBot] = {
    "random": HouseBot("Makes any legal move.", at_random),
    "steady": HouseBot("Plays by rules of thumb, as a decent person does.", steady),
    "shark": HouseBot("Tries its moves over many imagined deals.", shark, search),
}


def checked_move(choose: Bot, known: Knowledge) -> Move:
    """A house bot's move. Should it fail, any legal one will do, so that no game waits on a bug."""
    try:
        if (move := choose(known)) in known.legal_moves:
            return move
        log.error("a house bot made an illegal move")
    except Exception:
        log.exception("a house bot failed")
    return known.legal_moves[0]
