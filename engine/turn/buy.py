"""Step 2 of a turn: buying shares, and declaring the game over."""

from engine.errors import IllegalMove, quoted
from engine.events import SharesBought
from engine.moves import Buy
from engine.rules.figures import ENDING_SIZE, SHARES_PER_TURN
from engine.turn.draft import Draft
from engine.turn.order import end_turn
from engine.turn.scoring import end_game


def buy(game: Draft, move: Buy) -> None:
    seat, names, prices = game.turn, game.rules.chains, game.board.prices
    if len(move.shares) > SHARES_PER_TURN:
        raise IllegalMove(
            "too_many_shares", f"buy at most {SHARES_PER_TURN} shares, not {len(move.shares)}"
        )

    cash, transfers = game.cash[seat], []
    for name in dict.fromkeys(move.shares):
        if name not in names or not prices[chain := names.index(name)]:
            raise IllegalMove("chain_not_available", f"{quoted(name)} is not a chain on the board")
        if (count := move.shares.count(name)) > game.bank[chain]:
            raise IllegalMove("not_enough_shares", f"the bank has {game.bank[chain]} {name} left")
        transfers.append(game.transfer(seat, chain, -count * prices[chain], count))
    if (left := game.cash[seat]) < 0:
        raise IllegalMove(
            "not_enough_cash", f"those shares cost ${cash - left:,} and you have ${cash:,}"
        )
    if move.end_game and not game.board.can_end_game:
        raise IllegalMove(
            "cannot_end_game",
            f"the game can end once a chain has {ENDING_SIZE} tiles or every chain is safe",
        )

    game.events.append(SharesBought(seat, move.shares, move.end_game, tuple(transfers)))
    if move.end_game:
        end_game(game, "declared")
    else:
        end_turn(game)
