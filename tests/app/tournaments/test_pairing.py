"""Who sits with whom."""

import math
from collections import Counter
from itertools import combinations, pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.tournaments.pairing import pair, table_sizes
from tests.app.tournaments.values import round_of


def level(count):
    return {f"p{number}": 0 for number in range(count)}


def rounds_of(points, seats, count, seed=0):
    rounds, chance = [], Random(seed)
    for number in range(1, count + 1):
        rounds.append(round_of(pair(points, seats, rounds, chance), number))
    return rounds


def meetings(rounds):
    tables = (sorted(table.players) for each in rounds for table in each.tables)
    return Counter(two for players in tables for two in combinations(players, 2))


def test_thirteen_at_four_seats_make_one_table_of_four_and_three_of_three():
    assert table_sizes(13, 4) == [4, 3, 3, 3]


@settings(max_examples=40)
@given(st.lists(st.integers(0, 12), max_size=40), st.integers(2, 6), st.integers(0, 99))
def test_everyone_is_seated_once_at_the_fewest_tables_of_even_size(scores, seats, seed):
    points = {f"p{number}": score for number, score in enumerate(scores)}
    for each in rounds_of(points, seats, 2, seed):
        sizes = [len(table.players) for table in each.tables]
        seated = [player for table in each.tables for player in table.players]
        assert sorted([*seated, *each.byes]) == sorted(points)
        assert len(sizes) + len(each.byes) == math.ceil(len(points) / seats)
        assert all(2 <= size <= seats and max(sizes) - size <= 1 for size in sizes)
        assert len(each.byes) == (len(points) == 1 or (seats == 2 and len(points) % 2))


@settings(max_examples=6)
@given(st.sampled_from([3, 5, 7]), st.booleans(), st.integers(0, 99))
def test_no_one_has_a_second_bye_before_all_have_had_one(count, swiss, seed):
    points = {player: swiss * number for number, player in enumerate(level(count))}
    byes = [each.byes[0] for each in rounds_of(points, 2, count + 2, seed)]
    assert sorted(byes[:count]) == sorted(points)
    assert byes[count] != byes[count + 1]


def test_a_swiss_gives_the_bye_to_the_lowest():
    assert pair({"a": 6, "b": 0, "c": 3}, 2, [], Random(0)).byes == ["b"]


@pytest.mark.parametrize("count", [13, 14, 15, 16, 17, 20, 24])
def test_mixed_gives_three_rounds_at_four_seats_with_no_repeated_opponent(count):
    for seed in range(3):
        assert max(meetings(rounds_of(level(count), 4, 3, seed)).values()) == 1


def test_repeats_that_cannot_be_avoided_are_spread():
    assert set(meetings(rounds_of(level(4), 2, 6)).values()) == {2}


@pytest.mark.parametrize("swiss", [False, True])
def test_small_tables_are_shared_out(swiss):
    points = {player: swiss * number for number, player in enumerate(level(39))}
    tables = [table for each in rounds_of(points, 4, 4) for table in each.tables]
    small = Counter(id for table in tables if len(table.players) == 3 for id in table.players)
    assert list(small.values()) == [1] * 12


@settings(max_examples=20)
@given(st.lists(st.integers(0, 5), min_size=4, max_size=30), st.integers(2, 6))
def test_a_swiss_seats_no_one_above_someone_with_more_points(scores, seats):
    points = {f"p{number}": score for number, score in enumerate(scores)}
    tables = rounds_of(points, seats, 2)[-1].tables
    for upper, lower in pairwise([points[id] for id in table.players] for table in tables):
        assert min(upper) >= max(lower)


def test_a_swiss_avoids_repeats_among_equals():
    points = dict.fromkeys("abcd", 6) | dict.fromkeys("efgh", 0)
    met = meetings(rounds_of(points, 2, 3))
    assert met == dict.fromkeys([*combinations("abcd", 2), *combinations("efgh", 2)], 1)
