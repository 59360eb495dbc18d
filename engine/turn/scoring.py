"""Paying bonuses, and the final scoring."""

from engine.events import BankDrew, BonusesPaid, GameEnded, SharesSold
from engine.results import Reason, Result, Standing
from engine.rules.bonuses import bank_is_a_holder, bonuses_at, payouts
from engine.rules.ranks import ranks
from engine.rules.teams import side_count
from engine.state import State
from engine.tiles import Tile
from engine.turn.draft import Draft


def pay_bonuses(game: Draft, chain: int, *, final: bool) -> tuple[tuple[int, ...], Tile | None]:
    """Returns what each seat was paid, and any tile that the bank drew."""
    options, holdings = game.rules.options, game.holdings(chain)
    tile = _draw_for_the_bank(game, chain) if bank_is_a_holder(options, len(holdings)) else None
    bonuses = bonuses_at(game.board.prices[chain], options.bonuses)
    paid = payouts(holdings, bonuses, options.split, tile.column if tile else 0)
    transfers = [game.transfer(seat, chain, cash) for seat, cash in enumerate(paid) if cash]
    game.events.append(
        BonusesPaid(
            chain=game.rules.chains[chain],
            final=final,
            size=game.board.sizes[chain],
            majority_bonus=bonuses.majority,
            middle_bonus=bonuses.middle,
            minority_bonus=bonuses.minority,
            holdings=holdings,
            transfers=tuple(transfers),
        )
    )
    return paid, tile


def _draw_for_the_bank(game: Draft, chain: int) -> Tile | None:
    """The deck's next tile is shown to all and put out of the game. An empty deck gives none."""
    if game.drawn >= len(game.deck):
        return None
    tile = game.deck[game.drawn]
    game.drawn += 1
    game.discarded |= tile.bit
    left = len(game.deck) - game.drawn
    game.events.append(BankDrew(game.rules.chains[chain], tile, tile.column, left))
    return tile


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

    ranked = ranks(game.cash, game.resigned, side_count(game.rules.options, len(game.cash)))
    standings = [
        Standing(
            seat=seat,
            cash=cash,
            rank=ranked[seat],
            bonuses=with_bonuses[seat] - before[seat],
            sales=cash - with_bonuses[seat],
            team=game.rules.team_of(seat),
        )
        for seat, cash in enumerate(game.cash)
    ]
    standings.sort(key=lambda standing: (standing.rank, standing.team or 0))
    game.result = Result(reason, tuple(standings))
    game.phase, game.to_act, game.merger = "over", None, None
    game.events.append(GameEnded(reason, game.result.standings))


def net_worth(state: State) -> tuple[int, ...]:
    """The cash that each seat would finish with if the game ended now.

    The deck's next tile is a secret, so the bank counts as holding nothing.
    """
    if state.result:
        return state.cash
    game = Draft(state)
    game.deck = ()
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
