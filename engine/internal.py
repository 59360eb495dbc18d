"""The engine's private parts that the server, the SDK and the house bots use.

They import them from here and from nowhere else, so this is the whole list of what a change inside
the engine can break. None of it is public.
"""

from engine.board import Board
from engine.codec.decoding import decode_chunks, decode_text
from engine.codec.input_types import Keyword, OptionOverrides, RulesetId, Tagged, Whole
from engine.codec.json_text import BadJson, read_json, read_value
from engine.codec.records import RECORD_FORMAT, dump_options
from engine.codec.validation import Reader, explain, tidy
from engine.codec.view_json import ViewJson
from engine.errors import quoted
from engine.events import is_kept_from
from engine.records import resignations_played_on
from engine.rules.bonuses import Bonuses, bank_is_a_holder, bonuses_at, payouts
from engine.rules.figures import (
    CHAIN_COUNT,
    ENDING_SIZE,
    HAND_SIZE,
    MAX_PLAYERS,
    MIN_PLAYERS,
    SAFE_SIZE,
    SHARES_PER_CHAIN,
    SHARES_PER_TURN,
    STARTING_CASH,
)
from engine.rules.options import OPTION_CHOICES, BonusCount, Split
from engine.rules.prices import PRICE_STEPS, PRICES, TIERS, Tier, share_price
from engine.rules.ranks import ranks
from engine.rules.rulesets import DEFAULT_RULESET, ruleset
from engine.rules.teams import check_teams, side_count, sides_left, table_sizes
from engine.seat.hidden_hands import without_secrets
from engine.seat.view import past_view
from engine.snapshots import dump_snapshot, load_snapshot
from engine.state import Merger
from engine.text import board_lines
from engine.tiles import COLUMNS, ROWS, TileSet, connected, tile_set, tiles_in, touching
from engine.turn.legal import moves_for
from engine.turn.setup import check_seats, whole_deck

__all__ = [
    "CHAIN_COUNT",
    "COLUMNS",
    "DEFAULT_RULESET",
    "ENDING_SIZE",
    "HAND_SIZE",
    "MAX_PLAYERS",
    "MIN_PLAYERS",
    "OPTION_CHOICES",
    "PRICES",
    "PRICE_STEPS",
    "RECORD_FORMAT",
    "ROWS",
    "SAFE_SIZE",
    "SHARES_PER_CHAIN",
    "SHARES_PER_TURN",
    "STARTING_CASH",
    "TIERS",
    "BadJson",
    "Board",
    "BonusCount",
    "Bonuses",
    "Keyword",
    "Merger",
    "OptionOverrides",
    "Reader",
    "RulesetId",
    "Split",
    "Tagged",
    "Tier",
    "TileSet",
    "ViewJson",
    "Whole",
    "bank_is_a_holder",
    "board_lines",
    "bonuses_at",
    "check_seats",
    "check_teams",
    "connected",
    "decode_chunks",
    "decode_text",
    "dump_options",
    "dump_snapshot",
    "explain",
    "is_kept_from",
    "load_snapshot",
    "moves_for",
    "past_view",
    "payouts",
    "quoted",
    "ranks",
    "read_json",
    "read_value",
    "resignations_played_on",
    "ruleset",
    "share_price",
    "side_count",
    "sides_left",
    "table_sizes",
    "tidy",
    "tile_set",
    "tiles_in",
    "touching",
    "whole_deck",
    "without_secrets",
]
