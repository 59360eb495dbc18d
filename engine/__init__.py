"""The rules of the game, on immutable values. No I/O, no clock and no global randomness.

The names exported here are public, and so are the event classes in `engine.events`. Every other
module is private. `docs/engine.md` is the manual.
"""

from engine import events
from engine.board import Effect
from engine.codec.input_types import load_event, load_move
from engine.codec.output import dump, to_json
from engine.codec.records import dump_record, load_record
from engine.errors import BrokenRecord, EngineError, IllegalMove, IllegalMoveCode, Malformed
from engine.events import Event, Transfer, event_view
from engine.moves import Buy, ChooseDefunct, ChooseSurvivor, Dispose, Found, Move, Phase, Place
from engine.records import Record, deck_hash, positions, replay
from engine.results import Reason, Result, Standing
from engine.rules.options import Options
from engine.rules.rulesets import RULESETS, Rules
from engine.seat.dealer import Dealer, imagine
from engine.seat.knowledge import Holding, Knowledge, knowledge
from engine.seat.previews import Preview, previews
from engine.seat.tally import Tally
from engine.seat.view import view
from engine.seat.view_types import ChainView, HandTile, MergerView, PlayerView, View
from engine.state import State
from engine.tiles import TILES, Tile
from engine.turn.apply import apply, reinstate, resign
from engine.turn.legal import legal_moves
from engine.turn.scoring import net_worth
from engine.turn.setup import new_game, shuffled_deck

__all__ = [
    "RULESETS",
    "TILES",
    "BrokenRecord",
    "Buy",
    "ChainView",
    "ChooseDefunct",
    "ChooseSurvivor",
    "Dealer",
    "Dispose",
    "Effect",
    "EngineError",
    "Event",
    "Found",
    "HandTile",
    "Holding",
    "IllegalMove",
    "IllegalMoveCode",
    "Knowledge",
    "Malformed",
    "MergerView",
    "Move",
    "Options",
    "Phase",
    "Place",
    "PlayerView",
    "Preview",
    "Reason",
    "Record",
    "Result",
    "Rules",
    "Standing",
    "State",
    "Tally",
    "Tile",
    "Transfer",
    "View",
    "apply",
    "deck_hash",
    "dump",
    "dump_record",
    "event_view",
    "events",
    "imagine",
    "knowledge",
    "legal_moves",
    "load_event",
    "load_move",
    "load_record",
    "net_worth",
    "new_game",
    "positions",
    "previews",
    "reinstate",
    "replay",
    "resign",
    "shuffled_deck",
    "to_json",
    "view",
]
