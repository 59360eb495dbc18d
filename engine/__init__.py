"""The rules of the game, on immutable values. No I/O, no clock and no global randomness.

The names exported here are public, and so are the event classes in `engine.events`. Every other
module is private. `docs/engine.md` is the manual.
"""

from engine import events
from engine.board import Effect
from engine.codec.records import dump_record, load_record
from engine.codec.shapes import load_event, load_move
from engine.codec.writing import dump, to_json
from engine.counting import Tally
from engine.dealing import new_game, shuffled_deck
from engine.ending import net_worth
from engine.errors import BrokenRecord, EngineError, IllegalMove, IllegalMoveCode, Malformed
from engine.events import Event, Transfer, event_view
from engine.imagining import Dealer, imagine
from engine.knowing import Holding, Knowledge, knowledge
from engine.legal import legal_moves
from engine.moves import Buy, ChooseDefunct, ChooseSurvivor, Dispose, Found, Move, Phase, Place
from engine.play import apply, resign
from engine.previewing import Preview, previews
from engine.records import Record, deck_hash, replay
from engine.results import Reason, Result, Standing
from engine.rules import RULESETS, Options, Rules
from engine.state import State
from engine.tiles import TILES, Tile
from engine.viewing import view
from engine.views import ChainView, HandTile, MergerView, PlayerView, View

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
    "previews",
    "replay",
    "resign",
    "shuffled_deck",
    "to_json",
    "view",
]
