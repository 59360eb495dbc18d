import pytest

from engine import Place
from engine.events import BonusesPaid
from tests.engine.positions import bonuses, only, play, position


def merge_toro(held, **options):
    """Toro is defunct at $300, with bonuses of $3,000 and $1,500."""
    state = position(
        "T T T . A A A A",
        hand="4A",
        others=["10I", "8I", "6I", "4I", "2I"][: len(held) - 1],
        shares={"toro": held},
        **options,
    )
    return play(state, Place("4A"))[1]


@pytest.mark.parametrize("split", ["round_up_100", "exact"])
@pytest.mark.parametrize(
    ("held", "paid"),
    [
        pytest.param([0, 0, 0], {}, id="no holder"),
        pytest.param([0, 1, 0], {1: 4500}, id="a sole holder gets both"),
        pytest.param([2, 1], {0: 3000, 1: 1500}, id="two players"),
        pytest.param([1, 2, 3], {2: 3000, 1: 1500}, id="third place gets nothing"),
        pytest.param([2, 2, 2, 1], {0: 1500, 1: 1500, 2: 1500}, id="a tie for most shares both"),
        pytest.param([1, 1, 1, 4], {3: 3000, 0: 500, 1: 500, 2: 500}, id="a tie for second"),
    ],
)
def test_who_is_paid(held, paid, split):
    assert bonuses(merge_toro(held, split=split)) == paid


@pytest.mark.parametrize(
    ("held", "rounded_up", "exact"),
    [
        ([3, 3, 1], {0: 2300, 1: 2300}, {0: 2250, 1: 2250}),
        ([5, 2, 2], {0: 3000, 1: 800, 2: 800}, {0: 3000, 1: 750, 2: 750}),
        ([1, 1, 1, 1], dict.fromkeys(range(4), 1200), dict.fromkeys(range(4), 1125)),
    ],
)
def test_how_a_shared_bonus_is_rounded(held, rounded_up, exact):
    assert bonuses(merge_toro(held, split="round_up_100")) == rounded_up
    assert bonuses(merge_toro(held, split="exact")) == exact


def test_an_exact_split_drops_the_cents():
    state = position(
        "T T . A A A",
        hand="3A",
        others=["10I", "8I", "6I"],
        shares={"toro": [4, 1, 1, 1]},
        split="exact",
    )
    assert bonuses(play(state, Place("3A"))[1]) == {0: 2000, 1: 333, 2: 333, 3: 333}


def test_the_event_shows_the_holdings_behind_the_bonuses():
    [paid] = only(BonusesPaid, merge_toro([1, 0, 3], holdings="hidden"))
    assert (paid.chain, paid.size, paid.holdings, paid.final) == ("toro", 3, (1, 0, 3), False)
    assert (paid.majority_bonus, paid.minority_bonus) == (3000, 1500)
