"""The end of a game: the final scoring, and the ranks."""

from engine.draft import Draft
from engine.events import GameEnded, SharesSold
from engine.payouts import pay_bonuses
from engine.results import Reason, Result, Standing
from engine.state import State


def end_game(game: Draft, reason: Reason) -> None:
    on_board = [chain for chain, size in enumerate(game.board.sizes) if size]
    # Only a resignation can end a game in mid-merger. No chain pays its bonuses twice.
    paid = (game.merger.defunct, *game.merger.settled) if game.merger else ()
    before = game.cash
    for chain in on_board:
        if chain not in paid:
            pay_bonuses(game, chain, final=True)
    with_bonuses = game.cash
    for chain in on_board:
        _sell_everything(game, chain)

    merits = [(seat not in game.resigned, cash) for seat, cash in enumerate(game.cash)]
    standings = [
        Standing(
            seat=seat,
            cash=cash,
            rank=1 + sum([other > merits[seat] for other in merits]),
            bonuses=with_bonuses[seat] - before[seat],
            sales=cash - with_bonuses[seat],
        )
        for seat, cash in enumerate(game.cash)
    ]
    standings.sort(key=lambda standing: standing.rank)
    game.result = Result(reason, tuple(standings))
    game.phase, game.to_act, game.merger = "over", None, None
    game.events.append(GameEnded(reason, game.result.standings))


def net_worth(state: State) -> tuple[int, ...]:
    """The cash that each seat would finish with if the game ended now."""
    if state.result:
        return state.cash
    game = Draft(state)
    end_game(game, "declared")
    return game.cash


def _sell_everything(game: Draft, chain: int) -> None:
    price = game.board.prices[chain]
    transfers = [
        game.transfer(seat, chain, held * price, -held)
        for seat, held in enumerate(game.holdings(chain))
        if held
    ]
    game.events.append(SharesSold(game.rules.chains[chain], price, tuple(transfers)))
