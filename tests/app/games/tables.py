"""Games as plain values, for testing decisions with no server."""

from dataclasses import replace

import engine
from app.games.commands import create, play, seating
from app.games.commands.hosting import Invitee
from app.players.profiles import Person
from app.players.tokens import Caller
from boardroom.wire.game_requests import NewGame
from boardroom.wire.games import Clock
from boardroom.wire.players import Player
from boardroom.wire.problems import Refusal


def caller(name, has_account=True, kind="human"):
    return Caller(Player(name, name, kind), has_account, "", 0)


def invitee(name, has_account=True):
    return Invitee(Person(caller(name).player), has_account)


ADA, BOB, EVE = map(caller, ("ada", "bob", "eve"))


def table(seats, *joiners, clock=None, matchmade=False, **settings):
    """Ada's game, created at time 0. She leads."""
    fixed = {} if settings.get("rated") else {"deck": engine.TILES}
    request = NewGame(seats, clock=clock and Clock(clock), **fixed | settings)
    invitees = [invitee(name) for name in request.invited]
    game = create.new_game(request, ADA, 0, invitees).game
    game = game._replace(setup=replace(game.setup, matchmade=matchmade))
    for joiner in joiners:
        game = seating.join(game, 0, joiner, game.setup.invite).game
    return game


def after_a_move(game, now):
    """The seat to act makes its first legal move."""
    player, state = game.seats[game.to_act].player, game.state
    move = engine.legal_moves(state)[0]
    if game.bot_to_act:
        return play.bots_move(game, now, state.move_number, move).game
    return play.players_move(game, now, player, state.move_number, move).game


def without(game, *gone):
    """These players have been deleted or banned."""
    departed = {each.id: Person(each.player, gone=True) for each in gone}
    return game._replace(people={**game.people, **departed})


def seated(game, *, held=False):
    return [seat.player for seat in game.seats if seat.held == held]


def told(change):
    return [event.type for event in change.events]


def refused(command, *arguments, **keywords):
    """The code with which a command is refused, or None if it is not."""
    try:
        command(*arguments, **keywords)
    except Refusal as refusal:
        return refusal.code
    return None
