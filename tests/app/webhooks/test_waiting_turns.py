"""Whether a turn is still waiting once its delay is over."""

from itertools import groupby

from app.webhooks.news import Occurrence
from app.webhooks.waiting_turns import as_it_waits
from tests.app.games.tables import BOB, after_a_move, table


def positions():
    """Each position of a whole game, with the number of each seat's last move by then."""
    game, last_moves = table(2, BOB), {}
    while game.status == "playing":
        yield game, last_moves
        last_moves = last_moves | {game.to_act: game.state.move_number}
        game = after_a_move(game, 0)
    yield game, last_moves


def test_a_turn_waits_at_its_next_move_until_another_seat_must_act_and_never_again():
    every = list(positions())
    runs = [list(run) for _, run in groupby((game for game, _ in every), lambda game: game.to_act)]
    assert max(map(len, runs)) > 1
    for run in runs[:-1]:
        first, numbers = run[0], [game.state.move_number for game in run]
        facts = {"player": first.seats[first.to_act].player, "move_number": numbers[0]}
        turn = Occurrence("turn.started", 0, facts)
        waits = [as_it_waits(turn, *position) for position in every[numbers[0] :]]
        assert [each.facts["move_number"] for each in waits if each] == numbers
