"""A state as compact, versioned JSON values, for storage.

A snapshot leaves out the rules and the deck, which never change, and everything that follows
from the rest. A server keeps one for every move, so it is a bare list rather than an object.
A reader ignores items that a later release has added at the end of a list of fields.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from engine.board import board_of
from engine.errors import Malformed, quoted
from engine.results import Result, Standing
from engine.rules.figures import SHARES_PER_CHAIN
from engine.rules.rulesets import Rules
from engine.state import Merger, State
from engine.tiles import Tile

FORMAT = 1

_board_of = lru_cache(maxsize=1024)(board_of)
"""Boards are cached, since most moves leave the chains as they were."""
_MERGER_FIELDS = ("chains", "survivor", "settled", "defunct", "holdings", "bonuses", "to_dispose")
"""The bank's tile follows these, if it drew one."""


def dump_snapshot(state: State) -> list[Any]:
    result = state.result and [
        state.result.reason,
        [[s.seat, s.cash, s.rank, s.bonuses, s.sales] for s in state.result.standings],
    ]
    tile_sets = (state.loose, state.discarded, *state.board.chains, *state.hands)
    return [
        FORMAT,
        [state.move_number, state.turn, state.to_act, state.phase, state.drawn, state.idle_turns],
        state.turn_order,
        ("%x " * len(tile_sets) % tile_sets).split(),  # These are too wide for JSON numbers.
        state.last_tile,
        state.cash,
        state.shares,
        state.merger and _dump_merger(state.merger),
        state.resigned,
        result,
    ]


def load_snapshot(snapshot: Sequence[Any], rules: Rules, deck: tuple[Tile, ...]) -> State:
    """The state that `dump_snapshot` was given. No rule is run, so old games stay as they were."""
    if snapshot[0] != FORMAT:
        raise Malformed(f"snapshot format {quoted(snapshot[0])} is not known to this version")
    progress, turn_order, tile_sets, last_tile, cash, shares, merger, resigned, result = snapshot[
        1:10
    ]
    move_number, turn, to_act, phase, drawn, idle_turns, *_ = progress
    loose, discarded, *chains_and_hands = [int(tiles, 16) for tiles in tile_sets]
    return State(
        rules=rules,
        deck=deck,
        turn_order=tuple(turn_order),
        move_number=move_number,
        turn=turn,
        to_act=to_act,
        phase=phase,
        drawn=drawn,
        hands=tuple(chains_and_hands[len(rules.chains) :]),
        board=_board_of(tuple(chains_and_hands[: len(rules.chains)])),
        loose=loose,
        discarded=discarded,
        last_tile=last_tile and Tile(last_tile),
        cash=tuple(cash),
        shares=tuple(map(tuple, shares)),
        bank=tuple([SHARES_PER_CHAIN - sum(held) for held in zip(*shares, strict=True)]),
        merger=merger and _load_merger(merger),
        idle_turns=idle_turns,
        resigned=tuple(resigned),
        result=result and _load_result(result, rules),
    )


def _dump_merger(merger: Merger) -> list[Any]:
    values = [getattr(merger, name) for name in _MERGER_FIELDS]
    return [*values, merger.bank_tile] if merger.bank_tile else values


def _load_merger(values: Sequence[Any]) -> Merger:
    frozen: list[Any] = [tuple(value) if isinstance(value, list) else value for value in values]
    fields = dict(zip((*_MERGER_FIELDS, "bank_tile"), frozen, strict=False))
    if drawn := fields.get("bank_tile"):
        fields["bank_tile"] = Tile(drawn)
    return Merger(**fields)


def _load_result(values: Sequence[Any], rules: Rules) -> Result:
    reason, rows, *_ = values
    return Result(reason, tuple(Standing(*row[:5], team=rules.team_of(row[0])) for row in rows))
