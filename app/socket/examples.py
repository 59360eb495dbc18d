"""An example of each socket message, for the AsyncAPI file."""

from app.games import examples as games
from app.players.examples import ADA, TOKEN
from app.runtime.clock import as_datetime
from app.tournaments.examples import TOURNAMENT_ID
from boardroom.wire import messages
from boardroom.wire.problems import Refusal
from boardroom.wire.tournaments import Participation


def examples() -> dict[type, object]:
    game = games.GAME_ID
    stale = Refusal("stale_move", "the game awaits move 13, not 12; read it again")
    return {
        messages.AuthMessage: {"type": "auth", "token": TOKEN},
        messages.MoveMessage: {"type": "move", "id": "r1", "game": game, **games.MOVE},
        messages.WatchMessage: {"type": "watch", "id": "r2", "game": game, "after": 17},
        messages.UnwatchMessage: {"type": "unwatch", "id": "r3", "game": game},
        messages.WatchLobbyMessage: {"type": "watch_lobby", "id": "r4"},
        messages.UnwatchLobbyMessage: {"type": "unwatch_lobby", "id": "r5"},
        messages.WatchPresenceMessage: {"type": "watch_presence", "id": "r6", "game": game},
        messages.UnwatchPresenceMessage: {"type": "unwatch_presence", "id": "r7", "game": game},
        messages.PingMessage: {"type": "ping"},
        messages.HelloMessage: messages.HelloMessage(ADA, (game,)),
        messages.GameMessage: {"type": "game", **games.move_result()},
        messages.LobbyMessage: messages.LobbyMessage(games.game_page().items),
        messages.LobbyChangesMessage: messages.LobbyChangesMessage((), (game,)),
        messages.InvitationMessage: {"type": "invitation", "game": games.game()},
        messages.InvitationEndedMessage: messages.InvitationEndedMessage(game),
        messages.PresenceMessage: messages.PresenceMessage(game, games.presence().seats),
        messages.TournamentMessage: messages.TournamentMessage(
            TOURNAMENT_ID, "playing", 1, Participation("entered", game, bye=False)
        ),
        messages.AckMessage: messages.AckMessage("r1"),
        messages.ErrorMessage: messages.ErrorMessage("r1", stale.problem),
        messages.PongMessage: messages.PongMessage(as_datetime(games.NOW)),
    }
