"""`boardroom arena`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from boardroom.cli.terminal import AsJson
from boardroom.errors import CannotRun
from engine import RULESETS, Malformed, Rules
from engine.internal import (
    DEFAULT_RULESET,
    MAX_PLAYERS,
    MIN_PLAYERS,
    check_teams,
    quoted,
    ruleset,
    tidy,
)

Bots = Annotated[
    list[str],
    typer.Argument(
        metavar="BOT BOT...",
        help="One for each seat: random, steady, shark, FILE.py:FUNCTION or exec:COMMAND.",
    ),
]
Games = Annotated[int, typer.Option(metavar="N", min=1, help="How many games to play in all.")]
Ruleset = Annotated[str, typer.Option("--ruleset", metavar="R", help=f"{', '.join(RULESETS)}.")]
RuleOptions = Annotated[
    list[str] | None,
    typer.Option(
        "--option", metavar="NAME=VALUE", help="Change a rule, as in teams=two. It can be repeated."
    ),
]
Seed = Annotated[int, typer.Option(metavar="S", help="The same seed plays the same games.")]
Save = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write a record a line to .jsonl or .jsonl.gz.")
]
Workers = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, help="Games to play at once.", show_default="one a core"),
]
MoveSeconds = Annotated[
    float, typer.Option(metavar="T", help="A bot of yours that takes longer over a move forfeits.")
]


def arena(
    bots: Bots,
    games: Games = 120,
    rules: Ruleset = DEFAULT_RULESET,
    options: RuleOptions = None,
    seed: Seed = 0,
    as_json: AsJson = False,
    save: Save = None,
    workers: Workers = None,
    move_seconds: MoveSeconds = 10,
) -> None:
    """Play bots against each other offline, and show who wins how often."""
    if not hasattr(os, "fork"):
        raise CannotRun("the arena needs Linux or macOS; on Windows, run it under WSL")
    if not MIN_PLAYERS <= len(bots) <= MAX_PLAYERS:
        raise CannotRun(f"name {MIN_PLAYERS} to {MAX_PLAYERS} bots, one a seat, not {len(bots)}")
    if not move_seconds > 0:
        raise CannotRun(f"--move-seconds must be more than 0, not {move_seconds:g}")
    try:
        in_force = _with_options(ruleset(rules), options or [])
        check_teams(in_force.options, len(bots), field="")
    except Malformed as error:
        raise CannotRun(str(error)) from None

    from boardroom.arena.plan import Plan
    from boardroom.cli.arena_run import run

    plan = Plan(tuple(bots), in_force, games, seed, move_seconds)
    sys.exit(run(plan, workers, save, as_json=as_json))


def _with_options(rules: Rules, options: list[str]) -> Rules:
    changes: dict[str, str] = {}
    for option in options:
        name, equals, value = map(tidy, option.partition("="))
        if not (name and equals):
            raise CannotRun(f"--option takes NAME=VALUE, as in teams=two, not {quoted(option)}")
        if changes.setdefault(name.replace("-", "_"), value) != value:
            raise CannotRun(f"--option gives {quoted(name)} two different values")
    return rules.with_options(**changes)
