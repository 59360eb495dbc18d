"""Which turns are still waiting, for a webhook with a delay."""

from collections.abc import Mapping

from app.games.game import Game
from app.games.loader import GameLoader
from app.games.store.changes import ChangeStore
from app.jobs.store import Claim
from app.webhooks.news import Occurrence


async def without_turns_taken(
    told: Mapping[Claim, Occurrence], loader: GameLoader, past: ChangeStore
) -> dict[Claim, Occurrence]:
    turns = {claim: each for claim, each in told.items() if each.type == "turn.started"}
    games = await loader.load_all({turn.facts["game"] for turn in turns.values()})
    by_id = {game.id: game for game in games}
    made = await past.last_moves(by_id)
    kept = {claim: each for claim, each in told.items() if claim not in turns}
    for claim, turn in turns.items():
        game = by_id.get(turn.facts["game"])
        if game and (waiting := as_it_waits(turn, game, made.get(game.id, {}))):
            kept[claim] = waiting
    return kept


def as_it_waits(turn: Occurrence, game: Game, last_moves: Mapping[int, int]) -> Occurrence | None:
    """The turn with the number of the move that it now waits at."""
    if not game.still_awaits(turn.facts["player"], turn.facts["move_number"], last_moves):
        return None
    assert game.state is not None
    return turn._replace(facts={**turn.facts, "move_number": game.state.move_number})
