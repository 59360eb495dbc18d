"""Paying bonuses, and the final scoring."""

from engine.events import BonusesPaid, GameEnded, SharesSold
from engine.results import Reason, Result, Standing
from engine.rules.bonuses import bonuses_at, payouts
from engine.rules.ranks import ranks
from engine.state import State
from engine.turn.draft import Draft


def pay_bonuses(game: Draft, chain: int, *, final: bool) -> tuple[int, ...]:
    """Returns what each seat was paid."""
    holdings, price = game.holdings(chain), game.board.prices[chain]
    bonuses, paid = bonuses_at(price), payouts(holdings, price, game.rules.options.split)
    transfers = [game.transfer(seat, chain, cash) for seat, cash in enumerate(paid) if cash]
    game.events.append(
        BonusesPaid(
            chain=game.rules.chains[chain],
            final=final,
            size=game.board.sizes[chain],
            majority_bonus=bonuses.majority,
            minority_bonus=bonuses.minority,
            holdings=holdings,
            transfers=tuple(transfers),
        )
    )
    return paid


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

    ranked = ranks(game.cash, game.resigned)
    standings = [
        Standing(
            seat=seat,
            cash=cash,
            rank=ranked[seat],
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
