"""A player that follows rules of thumb, and never looks ahead."""

from boardroom.bots.heuristics.disposals import pick_disposal
from boardroom.bots.heuristics.placements import pick_founded, pick_survivor, pick_tile
from boardroom.bots.heuristics.purchases import buy
from boardroom.bots.heuristics.tuned_weights import TUNED
from boardroom.bots.position import Position
from engine import Buy, ChooseDefunct, ChooseSurvivor, Dispose, Found, Knowledge, Move, Place
from engine.internal import tiles_in


def steady(known: Knowledge) -> Move:
    if len(known.legal_moves) == 1:
        return known.legal_moves[0]
    game, names = Position.of(known), known.rules.chains
    phase, merger = known.view.phase, known.view.merger
    if phase == "place":
        return Place(tiles_in(pick_tile(game, 0, TUNED))[0])
    if phase == "found":
        return Found(names[pick_founded(game, 0, TUNED)])
    if merger is None:
        bought, end_game = buy(game, 0, TUNED)
        return Buy(tuple([names[chain] for chain in bought]), end_game)

    chains = game.touched(merger.tile.bit)
    if merger.survivor is None:
        return ChooseSurvivor(names[pick_survivor(game, 0, TUNED, chains)])
    if merger.defunct is None:
        done = (merger.survivor, *merger.settled)
        return ChooseDefunct(next(names[chain] for chain in chains if names[chain] not in done))
    defunct, survivor = names.index(merger.defunct), names.index(merger.survivor)
    holders = [game.seats.index(seat) for seat in merger.to_dispose]
    return Dispose(*pick_disposal(game, TUNED, defunct, survivor, holders))
