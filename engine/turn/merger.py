"""A merger: the survivor, then each defunct chain's bonuses and disposals, then the takeover."""

from collections.abc import Sequence

from engine.board import Board
from engine.errors import IllegalMove, quoted
from engine.events import SharesDisposed
from engine.moves import ChooseDefunct, ChooseSurvivor, Dispose
from engine.rules.rulesets import Rules
from engine.state import Merger
from engine.turn import event_cache
from engine.turn.draft import Draft
from engine.turn.order import start_buying
from engine.turn.scoring import pay_bonuses


def start_merger(game: Draft, chains: tuple[int, ...]) -> None:
    merger = Merger(chains)
    if len(choices := survivor_choices(game.board, merger)) == 1:
        _survive(game, merger, choices[0], automatic=True)
    else:
        game.merger, game.phase = merger, "choose_survivor"


def choose_survivor(game: Draft, move: ChooseSurvivor) -> None:
    assert game.merger is not None
    chain = chosen(game.rules, move.chain, survivor_choices(game.board, game.merger))
    _survive(game, game.merger, chain, automatic=False)


def choose_defunct(game: Draft, move: ChooseDefunct) -> None:
    assert game.merger is not None
    chain = chosen(game.rules, move.chain, defunct_choices(game.rules, game.board, game.merger))
    _settle(game, game.merger, chain, automatic=False)


def dispose(game: Draft, move: Dispose) -> None:
    merger = game.merger
    assert merger is not None
    survivor, defunct, to_dispose = merger.survivor, merger.defunct, merger.to_dispose
    assert survivor is not None
    assert defunct is not None
    seat, names, given_up = to_dispose[0], game.rules.chains, move.sell + move.trade
    held, stock = game.shares[seat][defunct], game.bank[survivor]
    if move.trade % 2:
        raise IllegalMove("odd_trade", "shares trade two for one, so trade must be even")
    if given_up > held:
        raise IllegalMove(
            "not_enough_shares",
            f"you hold {held} {names[defunct]}, and sell plus trade is {quoted(given_up)}",
        )
    if move.trade > 2 * stock:
        raise IllegalMove(
            "not_enough_shares",
            f"the bank has {stock} {names[survivor]} left, so trade at most {2 * stock}",
        )

    transfers = []
    if given_up:
        proceeds = move.sell * game.board.prices[defunct]
        transfers.append(game.transfer(seat, defunct, proceeds, -given_up))
    if move.trade:
        transfers.append(game.transfer(seat, survivor, shares=move.trade // 2))
    kept = held - given_up
    game.events.append(
        SharesDisposed(
            seat, names[defunct], names[survivor], move.sell, move.trade, kept, tuple(transfers)
        )
    )
    _next_disposal(game, merger._replace(to_dispose=to_dispose[1:]))


def survivor_choices(board: Board, merger: Merger) -> list[int]:
    return _largest(board, merger.chains)


def defunct_choices(rules: Rules, board: Board, merger: Merger) -> list[int]:
    done = (merger.survivor, *merger.settled)
    waiting = [chain for chain in merger.chains if chain not in done]
    if len(waiting) > 1 and rules.options.defunct_order == "largest_first":
        return _largest(board, waiting)
    return waiting


def chosen(rules: Rules, name: str, choices: Sequence[int]) -> int:
    """The number of the chain with this name, if it is one of the choices."""
    for chain in choices:
        if rules.chains[chain] == name:
            return chain
    names = ", ".join(rules.chains[chain] for chain in choices)
    raise IllegalMove("chain_not_available", f"{quoted(name)} is not a choice; pick from {names}")


def _survive(game: Draft, merger: Merger, survivor: int, *, automatic: bool) -> None:
    names = game.rules.chains
    defunct = tuple([names[chain] for chain in merger.chains if chain != survivor])
    game.events.append(event_cache.survivor_chosen(game.turn, names[survivor], automatic, defunct))
    _next_defunct(game, Merger(merger.chains, survivor))


def _next_defunct(game: Draft, merger: Merger) -> None:
    assert merger.survivor is not None
    choices = defunct_choices(game.rules, game.board, merger)
    if not choices:
        game.merger = None
        game.events.append(game.grow(merger.survivor, merger.settled))
        start_buying(game)
    elif len(choices) == 1:
        _settle(game, merger, choices[0], automatic=True)
    else:
        game.merger, game.phase, game.to_act = merger, "choose_defunct", game.turn


def _settle(game: Draft, merger: Merger, defunct: int, *, automatic: bool) -> None:
    game.events.append(event_cache.defunct_chosen(game.turn, game.rules.chains[defunct], automatic))
    holdings = game.holdings(defunct)
    bonuses, bank_tile = pay_bonuses(game, defunct, final=False)
    holders = []
    for seat in game.seats_from_turn():
        if holdings[seat]:
            holders.append(seat)
        else:
            game.events.append(event_cache.step_skipped(seat, "dispose"))
    chains, survivor, settled = merger.chains, merger.survivor, merger.settled
    _next_disposal(
        game,
        Merger(chains, survivor, settled, defunct, holdings, bonuses, tuple(holders), bank_tile),
    )


def _next_disposal(game: Draft, merger: Merger) -> None:
    assert merger.defunct is not None
    if merger.to_dispose:
        game.merger, game.phase, game.to_act = merger, "dispose", merger.to_dispose[0]
    else:
        settled = (*merger.settled, merger.defunct)
        _next_defunct(game, Merger(merger.chains, merger.survivor, settled))


def _largest(board: Board, chains: Sequence[int]) -> list[int]:
    most = max([board.sizes[chain] for chain in chains])
    return [chain for chain in chains if board.sizes[chain] == most]
