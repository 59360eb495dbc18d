"""Points, standings, and how they reach a spreadsheet."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.tournaments.output import as_csv
from app.tournaments.scoring import finalists, points_at, standings
from app.tournaments.tournament import Adjustment, Round, Table
from tests.app.tournaments.values import entrant, finishes, played


def ranks(entrants, *rounds, adjustments=()):
    entrants = [entrant(each) if isinstance(each, str) else each for each in entrants]
    return [(each.entrant.id, each.rank) for each in standings(entrants, rounds, adjustments)]


@pytest.mark.parametrize(
    ("cash", "resigned", "points"),
    [
        ((40, 30, 20, 10), (), [600, 400, 200, 0]),
        ((10, 30, 20), (), [0, 600, 300]),
        ((30, 30, 20, 10), (), [500, 500, 200, 0]),
        ((50, 40, 40, 20, 10), (), [600, 375, 375, 150, 0]),
        ((10, 10), (), [300, 300]),
        ((40, 30, 20, 10), (0, 1), [0, 0, 600, 400]),
    ],
)
def test_a_game_gives_six_times_the_share_of_opponents_beaten(cash, resigned, points):
    assert points_at(finishes(*cash, resigned=resigned)) == points


@given(st.lists(st.integers(0, 4), min_size=2, max_size=6))
def test_a_seat_is_worth_three_points_on_average_at_a_table_of_any_size(cash):
    assert sum(points_at(finishes(*cash))) == 300 * len(cash)


@settings(max_examples=30)
@given(st.lists(st.lists(st.integers(0, 90_000), min_size=6, max_size=6), max_size=6), st.randoms())
def test_standings_do_not_depend_on_the_order_in_which_games_end(results, chance):
    entrants, rounds = [entrant(name) for name in "abcdef"], []
    for cash in results:
        seated = list(zip(chance.sample("abcdef", 6), cash, strict=True))
        rounds.append(Round(1, False, (played(**dict(seated[:3])), played(**dict(seated[3:])))))
    shuffled = [each._replace(tables=chance.sample(each.tables, 2)) for each in rounds]
    chance.shuffle(shuffled)
    assert standings(chance.sample(entrants, 6), shuffled, ()) == standings(entrants, rounds, ())


def test_points_come_first_and_then_wins_and_then_cash_share():
    first = Round(1, False, (played(a=30, b=20, c=10), played(d=31, e=20, f=9)), ("g",))
    second = Round(2, False, (played(c=30, b=29, a=1), played(f=40, e=11, d=9)))
    rows = standings(map(entrant, "abcdefg"), [first, second], ())
    assert [(r.entrant.id, r.points, r.wins, r.games, r.cash_share) for r in rows] == [
        ("f", 600, 1, 2, 1.225),
        ("c", 600, 1, 2, 1.0),
        ("d", 600, 1, 2, 1.0),
        ("a", 600, 1, 2, 0.775),
        ("b", 600, 0, 2, 1.225),
        ("e", 600, 0, 2, 0.775),
        ("g", 600, 0, 0, 0),
    ]
    assert [row.rank for row in rows] == [1, 2, 2, 4, 5, 6, 7]


def test_finalists_rank_by_the_final_which_gives_no_points():
    rounds = Round(1, False, (played(a=4, b=3, c=2, d=1),)), Round(2, True, (played(b=1, c=2),))
    rows = standings([entrant("a", "withdrawn"), *map(entrant, "bcd")], rounds, ())
    assert [(row.entrant.id, row.rank, row.points, row.games) for row in rows] == [
        ("c", 1, 200, 1),
        ("b", 2, 400, 1),
        ("a", 3, 600, 1),
        ("d", 4, 0, 1),
    ]


def test_an_aborted_game_gives_nothing_even_as_the_final():
    aborted = Table("game", ("b", "a"), is_over=True)
    rounds = Round(1, False, (played(a=2, b=1),)), Round(2, False, (aborted,))
    assert ranks("ab", *rounds, Round(3, True, (aborted,))) == [("a", 1), ("b", 2)]


@pytest.mark.parametrize("cheat", [entrant("a", "removed"), entrant("a", gone=True)])
def test_a_removed_or_banned_entrant_ranks_last_even_after_winning_the_final(cheat):
    rounds = Round(1, False, (played(a=3, b=2, c=1),)), Round(2, True, (played(a=2, b=1),))
    assert ranks([cheat, "b", "c"], *rounds) == [("b", 1), ("c", 2), ("a", 3)]


def test_adjustments_add_up():
    given = [Adjustment(entrant("b").person, points, "", 0) for points in (700, -50)]
    first = Round(1, False, (played(a=2, b=1),))
    assert ranks("ab", first, adjustments=given) == [("b", 1), ("a", 2)]


def test_the_last_place_in_a_final_goes_to_whoever_of_equals_entered_first():
    ranked = standings([entrant("a", at=3), entrant("b", at=2), entrant("c", at=1)], (), ())
    assert finalists(ranked, {"a", "b"}, 1) == ["b"]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ('Zoë, "Z"', 'Zoë, "Z"'),
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-2", "'-2"),
        ("007", "'007"),
        ("＝1", "'＝1"),
        ("a; =1+1;b", "a;' =1+1;b"),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(name, cell):
    text = as_csv(standings([entrant(name)], (), ())).decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(text))
    assert (row["name"], row["rank"], row["points"]) == (cell, "1", "0")
