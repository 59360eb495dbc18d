"""A merger: the survivor, then each defunct chain's bonuses and disposals, then the takeover."""

from engine.choices import chosen, defunct_choices, survivor_choices
from engine.draft import Draft, shared
from engine.errors import IllegalMove, quoted
from engine.events import DefunctChosen, SharesDisposed, SurvivorChosen
from engine.growth import grow
from engine.moves import ChooseDefunct, ChooseSurvivor, Dispose
from engine.payouts import pay_bonuses
from engine.state import Merger
from engine.turns import start_buying, step_skipped

_survivor_chosen = shared(SurvivorChosen)
_defunct_chosen = shared(DefunctChosen)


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
    assert game.merger is not None
    chains, survivor, settled, defunct, holdings, bonuses, to_dispose = game.merger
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
    _next_disposal(
        game, Merger(chains, survivor, settled, defunct, holdings, bonuses, to_dispose[1:])
    )


def _survive(game: Draft, merger: Merger, survivor: int, *, automatic: bool) -> None:
    names = game.rules.chains
    defunct = tuple([names[chain] for chain in merger.chains if chain != survivor])
    game.events.append(_survivor_chosen(game.turn, names[survivor], automatic, defunct))
    _next_defunct(game, Merger(merger.chains, survivor))


def _next_defunct(game: Draft, merger: Merger) -> None:
    assert merger.survivor is not None
    choices = defunct_choices(game.rules, game.board, merger)
    if not choices:
        game.merger = None
        game.events.append(grow(game, merger.survivor, merger.settled))
        start_buying(game)
    elif len(choices) == 1:
        _settle(game, merger, choices[0], automatic=True)
    else:
        game.merger, game.phase, game.to_act = merger, "choose_defunct", game.turn


def _settle(game: Draft, merger: Merger, defunct: int, *, automatic: bool) -> None:
    game.events.append(_defunct_chosen(game.turn, game.rules.chains[defunct], automatic))
    holdings, bonuses = game.holdings(defunct), pay_bonuses(game, defunct, final=False)
    holders = []
    for seat in game.seats_from_turn():
        if holdings[seat]:
            holders.append(seat)
        else:
            game.events.append(step_skipped(seat, "dispose"))
    chains, survivor, settled = merger[:3]
    _next_disposal(
        game, Merger(chains, survivor, settled, defunct, holdings, bonuses, tuple(holders))
    )


def _next_disposal(game: Draft, merger: Merger) -> None:
    assert merger.defunct is not None
    if merger.to_dispose:
        game.merger, game.phase, game.to_act = merger, "dispose", merger.to_dispose[0]
    else:
        settled = (*merger.settled, merger.defunct)
        _next_defunct(game, Merger(merger.chains, merger.survivor, settled))
