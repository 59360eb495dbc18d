from app.games.game import Game
from boardroom.wire.problems import Refusal


def check_has_no_secrets(game: Game) -> None:
    if game.status != "finished":
        detail = f"this game is {game.status}; ask again once it is finished"
        raise Refusal("game_not_finished", detail)
