"""Which offered seats a bot takes."""

import math
from types import SimpleNamespace

import pytest

from boardroom.client import Clock, Terms
from boardroom.client.runner.options import (
    Commitments,
    RunOptions,
    games_per_host,
    reason_to_decline,
)

CHOOSY = Terms(min_seats=3, max_seats=4, rulesets=("classic",), max_bank_seconds=0)
IDLE = Commitments(in_all=0, open=0, with_host=0)


def reason(terms, has=IDLE, *, games=math.inf, **table):
    usual = {"clock": Clock(60), "bank_seconds": None, "ruleset": "classic", "seat_count": 3}
    options = RunOptions(2, None, (), games, 20, rated=False, opponents=None, terms=terms)
    return reason_to_decline(SimpleNamespace(**usual | table), options, has)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ({"clock": None}, "no_clock"),
        ({"clock": Clock(4)}, "too_fast"),
        ({"clock": Clock(5)}, None),
        ({"clock": Clock(3600), "bank_seconds": 3600}, None),
        ({"clock": Clock(3601)}, "too_slow"),
        ({"clock": Clock(14 * 24 * 3600)}, "too_slow"),
        ({"bank_seconds": 3601}, "too_slow"),
        ({"ruleset": "one that a later server adds", "seat_count": 6}, None),
    ],
)
def test_by_default_it_takes_any_game_that_is_neither_a_rush_nor_slow(table, expected):
    assert reason(Terms(), **table) == expected


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ({"seat_count": 2}, "table_size"),
        ({"seat_count": 3}, None),
        ({"seat_count": 4}, None),
        ({"seat_count": 5}, "table_size"),
        ({"ruleset": "mergers"}, "ruleset"),
        ({"bank_seconds": 1}, "too_slow"),
    ],
)
def test_its_author_chooses_among_games(table, expected):
    assert reason(CHOOSY, **table) == expected


@pytest.mark.parametrize(
    ("has", "expected"),
    [
        (Commitments(in_all=29, open=19, with_host=3), None),
        (Commitments(in_all=29, open=19, with_host=4), "too_many_with_host"),
        (Commitments(in_all=29, open=20, with_host=0), "busy"),
        (Commitments(in_all=30, open=0, with_host=0), "stopping"),
    ],
)
@pytest.mark.parametrize("terms", [Terms(), None], ids=["accepting", "seeking"])
def test_it_keeps_to_its_limits(terms, has, expected):
    assert reason(terms, has, games=30) == expected


def test_a_bot_that_seeks_games_plays_any_of_them_again():
    assert reason(None, clock=None) is None


def test_one_host_has_every_place_only_if_there_is_one_or_the_author_says_so():
    assert [n for n in range(1, 300) if games_per_host(Terms(), n) >= n] == [1]
    assert games_per_host(Terms(games_per_host=20), 20) == 20
