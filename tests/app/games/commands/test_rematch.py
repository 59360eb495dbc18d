"""How often a rematch may be offered."""

from app.games.commands import create, hosting, play, seating
from tests.app.games.tables import ADA, BOB, EVE, refused, seated, table


def over(*others):
    return play.abort(table(1 + len(others), *others), 0, "operator", "operator").game


def offer(old, caller, withdrawn=None, *, declining=()):
    """An offer that some decline, and that its maker then withdraws."""
    game = create.rematch_of(old, caller, 0, withdrawn).game
    held = seated(game, held=True)
    for player in (*declining, caller):
        game = seating.leave(game, 0, player.id).game
    return held, game


def test_one_who_has_declined_is_not_asked_again_but_may_ask():
    held, withdrawn = offer(old := over(BOB), BOB, declining=[ADA])
    assert held == ["ada"]
    assert refused(create.rematch_of, old, BOB, 0, withdrawn) == "rematch_declined"
    assert offer(old, ADA, withdrawn)[0] == ["bob"]


def test_that_holds_whoever_asks_next_and_however_the_offer_ended():
    game = create.rematch_of(old := over(BOB, EVE), BOB, 0).game
    cancelled = hosting.cancel(seating.leave(game, 0, "ada").game, 0, "bob").game
    held, withdrawn = offer(old, EVE, cancelled)
    assert (held, offer(old, BOB, withdrawn)[0]) == (["bob"], ["eve"])


def test_an_offer_cannot_be_withdrawn_and_renewed_for_ever():
    old, withdrawn = over(BOB), None
    for _ in range(2):
        held, withdrawn = offer(old, BOB, withdrawn)
        assert held == ["ada"]
    assert refused(create.rematch_of, old, BOB, 0, withdrawn) == "rematch_declined"
