"""The engine's manual is run, and held to the code."""

import doctest
import json
import re
from dataclasses import astuple, fields, is_dataclass
from typing import get_args

import engine
from engine.rules.bonuses import bonuses_at
from engine.rules.prices import PRICE_STEPS, share_price
from tests.support.servers import ROOT

ENGINE, RULES, RECORDS = (ROOT / f"docs/{name}.md" for name in ("engine", "rules", "records"))


def row(page, heading):
    """The cells after the first, in the table row that starts with this."""
    line = next(line for line in page.read_text().splitlines() if line.startswith(f"| {heading}"))
    return [cell.strip(" `") for cell in line.split("|")[2:-1]]


def test_the_examples_run():
    outcome = doctest.testfile(
        str(ENGINE), module_relative=False, optionflags=doctest.ELLIPSIS, encoding="utf-8"
    )
    assert (outcome.failed, outcome.attempted) == (0, ENGINE.read_text().count(">>> "))


def test_every_public_name_and_field_is_documented():
    documented = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", ENGINE.read_text()))))
    public = [*(getattr(engine, name) for name in engine.__all__), *get_args(engine.Event)]
    classes = [value for value in public if is_dataclass(value) and value is not engine.Tally]
    assert {*engine.__all__, *get_args(engine.IllegalMoveCode)} <= documented
    assert {field.name for kind in classes for field in fields(kind)} <= documented
    for kind in get_args(engine.Event):
        listed = re.findall(r"\w+", row(ENGINE, f"`{kind.__name__}`")[0])
        assert ["type", *listed] == [field.name for field in fields(kind)]


def test_the_tables_of_rulesets_and_prices_are_the_engines():
    rulesets = engine.RULESETS.values()
    options = [row(RULES, f"[`{option.name}`]") for option in fields(engine.Options)]
    assert list(zip(*options, strict=True)) == [astuple(rules.options) for rules in rulesets]
    tiers = ("cheap", "medium", "expensive")
    chains = zip(*(row(RULES, f"{tier} chains") for tier in tiers), strict=True)
    assert list(map(", ".join, chains)) == [", ".join(rules.chains) for rules in rulesets]
    for tier in tiers:
        assert row(RULES, f"{tier} |") == [f"${share_price(tier, n):,}" for n in PRICE_STEPS]
    middle = [f"${bonuses_at(price, 'three').middle:,}" for price in range(200, 1201, 100)]
    assert row(RULES, "middle bonus") == middle


def test_the_example_record_gives_the_example_figures():
    record, figures = map(json.loads, re.findall(r"```json\n(.*?)```", RECORDS.read_text(), re.S))
    state = engine.replay(engine.load_record(record | {"deck": engine.TILES}))
    assert (state.move_number, state.result.reason) == (figures["moves"], figures["reason"])
    assert [*state.cash] == figures["cash"]
