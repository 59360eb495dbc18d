"""A program that was written against a release keeps working."""

from dataclasses import make_dataclass

import pytest

from tests.released.surface import LIST, described, names_in, surface, words_in_code


def test_no_released_name_is_lost():
    assert sorted(set(LIST.read_text().splitlines()) - surface()) == []


@pytest.mark.parametrize(
    ("later", "keeps_working"),
    [
        (lambda seats, ruleset=None, label=None, *, rated=False: None, True),
        (lambda seats, ruleset=None: None, False),
        (lambda seats, label=None, ruleset=None, *, rated=False: None, False),
        (lambda seats, ruleset, *, rated=False: None, False),
        (lambda seats, ruleset=None, *, label, rated=False: None, False),
    ],
    ids=["added", "removed", "moved", "made required", "added as required"],
)
def test_the_list_tells_an_addition_from_a_break(later, keeps_working):
    released = set(described("create", lambda seats, ruleset=None, *, rated=False: None))
    assert (released <= set(described("create", later))) == keeps_working


def test_the_list_notices_a_lost_field():
    released, later = (make_dataclass("Seat", names, slots=True) for names in ("ab", "a"))
    assert "python Seat.b" in set(described("Seat", released)) - set(described("Seat", later))


def test_only_what_the_docs_show_is_held():
    shown = words_in_code("Call `sdk.create(seats, *, rated)`, which has a label.")
    lines = described("sdk.create", lambda seats, *, rated=False, label=None: None)
    assert [line for line in lines if not names_in(line) <= shown] == [
        "python sdk.create takes label"
    ]
