"""`?news=turns`: which of a game's changes a seated player is told of at once."""

from app.games.game import Game


class TurnFilter:
    """It is shown a game as it opens, and then after each update."""

    def __init__(self, player: str, game: Game) -> None:
        self._player = player
        self._standing: object = None
        self._turn: tuple[int, object] | None = None
        self._timeouts = 0
        self.lets_through(game)

    def lets_through(self, game: Game) -> bool:
        seat, state, status = game.seat_of(self._player), game.state, game.status
        resigned = state is not None and seat in state.resigned
        standing, turn = (status, seat is None, resigned), None
        if state and status == "playing" and state.to_act == seat and not resigned:
            turn = (state.move_number, game.countdown)
        timeouts = 0 if seat is None else game.seats[seat].timeouts
        # A player's own move ends their run of timeouts.
        moved_for = timeouts > self._timeouts or bool(timeouts and self._turn and not turn)
        is_news = standing != self._standing or turn not in (None, self._turn) or moved_for
        self._standing, self._turn, self._timeouts = standing, turn, timeouts
        return is_news or seat is None
