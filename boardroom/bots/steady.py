"""A player that follows rules of thumb, and never looks ahead."""

from boardroom.bots.buying import buy
from boardroom.bots.disposing import pick_disposal
from boardroom.bots.placing import pick_founded, pick_survivor, pick_tile
from boardroom.bots.sketch import Sketch
from boardroom.bots.weights import STYLE
from engine import Buy, ChooseDefunct, ChooseSurvivor, Dispose, Found, Knowledge, Move, Place
from engine.internal import tiles_in


def steady(known: Knowledge) -> Move:
    if len(known.legal_moves) == 1:
        return known.legal_moves[0]
    game, names = Sketch.of(known), known.rules.chains
    phase, merger = known.view.phase, known.view.merger
    if phase == "place":
        return Place(tiles_in(pick_tile(game, 0, STYLE))[0])
    if phase == "found":
        return Found(names[pick_founded(game, 0, STYLE)])
    if merger is None:
        bought, end_game = buy(game, 0, STYLE)
        return Buy(tuple([names[chain] for chain in bought]), end_game)

    chains = game.touched(merger.tile.bit)
    if merger.survivor is None:
        return ChooseSurvivor(names[pick_survivor(game, 0, STYLE, chains)])
    if merger.defunct is None:
        done = (merger.survivor, *merger.settled)
        return ChooseDefunct(next(names[chain] for chain in chains if names[chain] not in done))
    defunct, survivor = names.index(merger.defunct), names.index(merger.survivor)
    holders = [game.seats.index(seat) for seat in merger.to_dispose]
    return Dispose(*pick_disposal(game, STYLE, defunct, survivor, holders))
