import pytest

import engine
from engine import Buy, Dispose, Place
from engine.events import BankDrew, BonusesPaid
from tests.engine.positions import TWO_SAFE_CHAINS, bonuses, chain, only, play, position, solid


def merge_toro(held, **options):
    """Toro is defunct at $300, with bonuses of $3,000 and $1,500, and any middle one of $2,200."""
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
    assert paid.middle_bonus is None


@pytest.mark.parametrize(
    ("held", "paid"),
    [
        pytest.param([0, 4, 0], {1: 4500}, id="a sole holder gets majority and minority"),
        pytest.param([3, 3, 2, 1], {0: 2600, 1: 2600, 2: 1500}, id="two tied for most"),
        pytest.param(
            [3, 3, 3, 2, 2, 1],
            {0: 1800, 1: 1800, 2: 1800, 3: 800, 4: 800},
            id="three tied for most share majority and middle, and the next share minority",
        ),
        pytest.param(
            [3, 3, 3, 3, 1],
            {0: 1300, 1: 1300, 2: 1300, 3: 1300, 4: 1500},
            id="four tied for most each get less than the next",
        ),
        pytest.param([4, 2, 2, 1], {0: 3000, 1: 1900, 2: 1900}, id="a tie for second"),
        pytest.param([4, 3, 2, 1], {0: 3000, 1: 2200, 2: 1500}, id="first, second and third"),
        pytest.param([4, 3, 1, 1], {0: 3000, 1: 2200, 2: 800, 3: 800}, id="a tie for third"),
        pytest.param([4, 3, 0], {0: 3000, 1: 2200}, id="no one takes the minority bonus"),
        pytest.param([2, 2, 0], {0: 2600, 1: 2600}, id="nor does anyone after a tie"),
    ],
)
def test_who_is_paid_with_three_bonuses(held, paid):
    assert bonuses(merge_toro(held, bonuses="three")) == paid


def test_an_exact_split_of_three_bonuses_rounds_each_part_down():
    events = merge_toro([3, 3, 3, 1, 1], bonuses="three", split="exact")
    assert bonuses(events) == {0: 1733, 1: 1733, 2: 1733, 3: 750, 4: 750}
    assert only(BonusesPaid, events)[0].middle_bonus == 2200


def test_a_view_shows_the_middle_bonus_at_every_price():
    sizes = [("T", size) for size in (2, 3, 4, 5, 6, 11, 21, 31, 41)] + [("A", 41), ("C", 41)]
    names = {"T": "toro", "A": "amore", "C": "continuum"}
    shown = [chain(position(solid(*each), bonuses="three"), names[each[0]]) for each in sizes]
    assert [seen.price for seen in shown] == [*range(200, 1201, 100)]
    middle = [1500, 2200, 3000, 3700, 4200, 5000, 5700, 6200, 7000, 7700, 8200]
    assert [seen.middle_bonus for seen in shown] == middle
    assert chain(position("T T"), "toro").middle_bonus is None
    assert chain(position(bonuses="three"), "toro").middle_bonus is None


BANK = {"bank_holds": "with_two_players"}


@pytest.mark.parametrize(
    ("held", "tile", "count", "paid"),
    [
        pytest.param([5, 3], "9E", "two", {0: 1500}, id="the bank has the most"),
        pytest.param([5, 3], "4E", "two", {0: 3000}, id="the bank is second"),
        pytest.param([5, 3], "2E", "two", {0: 3000, 1: 1500}, id="the bank is third"),
        pytest.param([5, 3], "5E", "two", {0: 2300}, id="a tie with the bank"),
        pytest.param([5, 0], "1E", "two", {0: 3000}, id="no seat is a sole holder"),
        pytest.param([0, 0], "7E", "two", {}, id="the bank alone"),
        pytest.param([5, 3], "4E", "three", {0: 3000, 1: 1500}, id="the bank takes the middle"),
    ],
)
def test_the_bank_holds_as_many_shares_as_its_tiles_column(held, tile, count, paid):
    assert bonuses(merge_toro(held, deck=f"{tile} 12E", bonuses=count, **BANK)) == paid


def test_the_banks_tile_is_shown_and_leaves_the_game_but_its_stock_stays():
    shares = {"toro": [2, 1]}
    start = position("T T . A A A", hand="3A", others=["10I"], shares=shares, **BANK)
    state, events = play(start, Place("3A"))
    before, seen = engine.view(start, None), engine.view(state, None)
    assert only(BankDrew, events) == [BankDrew("toro", "12I", 12, before.tiles_left - 1)]
    assert (seen.merger.bank_tile, seen.discarded_tiles) == ("12I", ("12I",))
    assert (seen.merger.to_dispose, seen.chains[0].available) == ((0, 1), 22)
    assert "The bank drew 12I, so it held 12." in str(state)


def test_each_defunct_chain_has_its_own_draw():
    picture = """
        T T . A A A A
        . . L . . . .
        . . L . . . .
        . . L . . . .
    """
    shares, rules = {"toro": [3, 0], "lucius": [3, 0]}, {"ruleset": "mergers", **BANK}
    state = position(picture, hand="3A", others=["10I"], deck="1G 9G 5G", shares=shares, **rules)
    _, events = play(state, Place("3A"), engine.ChooseDefunct("toro"), Dispose())
    assert [(e.chain, e.shares) for e in only(BankDrew, events)] == [("toro", 1), ("lucius", 9)]
    assert bonuses(events) == {0: 2000 + 1500}


@pytest.mark.parametrize(("held", "deck"), [([5, 0], ""), ([5, 0, 0], "9E")])
def test_the_bank_holds_nothing_with_an_empty_deck_or_more_than_two_seats(held, deck):
    events = merge_toro(held, deck=deck, **BANK)
    assert (bonuses(events), only(BankDrew, events)) == ({0: 4500}, [])


def test_at_the_end_chains_draw_in_their_order_while_the_deck_lasts():
    picture, shares = TWO_SAFE_CHAINS.replace("A", "."), {"toro": [4, 0], "lucius": [0, 4]}
    state = position(picture, others=["10I"], deck="9G", shares=shares, **BANK)
    _, events = play(state, Place("12I"), Buy(end_game=True))
    assert only(BankDrew, events) == [BankDrew("toro", "9G", 9, 0)]
    assert bonuses(events) == {0: 3500, 1: 10_500}


@pytest.mark.parametrize("deck", ["1G", "12G"])
def test_net_worth_counts_the_bank_as_holding_nothing(deck):
    state = position("T T", others=["10I"], deck=deck, shares={"toro": [3, 0]}, **BANK)
    assert engine.net_worth(state) == (6000 + 3000 + 600, 6000)
