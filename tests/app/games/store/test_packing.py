"""Packing a game's changes, and getting them back."""

import json
from hashlib import sha256

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from app.games.store.packing import pack, unpack
from app.games.store.rows import ChangeRow
from tests.support.servers import ROOT

ROWS = [
    ChangeRow("g", 2, 1_800_000_000_000, "player", None, None, None, '[{"a":"\\n"}]', "[1]"),
    ChangeRow("g", 9, 1_799_999_999_000, "bot", 0, None, None, '["\u2028é"]', "[2]"),
    ChangeRow("g", 10, 1_800_000_000_000, "clock", 1, 0, "{}", "[3]", "[3]"),
    ChangeRow("g", 11, 1_800_000_000_000, "operator", 1, None, None, "[4]", "[4]"),
]


@pytest.mark.parametrize("count", [1, 2, 4])
def test_rows_come_back_exactly(count):
    assert unpack("g", pack(ROWS[:count])) == ROWS[:count]


_WORDS = st.sampled_from(["0", "00", "1f", "-1", "1_0", "{0}", "a,b", '","', "+1", "٣", "\t\0"])
_JSON = st.recursive(
    st.none() | st.integers() | st.floats(allow_nan=False) | _WORDS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(_WORDS, inner, max_size=2),
    max_leaves=8,
).map(lambda value: json.dumps(value, separators=(",", ":"), ensure_ascii=False))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(_JSON, min_size=1, max_size=6))
def test_whatever_json_a_later_release_stores_comes_back_exactly(texts):
    rows = [ChangeRow("g", n + 1, 5, "bot", n, 0, text, text, text) for n, text in enumerate(texts)]
    assert unpack("g", pack(rows)) == rows


def test_some_rows_can_be_had_without_the_rest():
    assert unpack("g", pack(ROWS), lambda _, played: played == 1) == ROWS[2:]
    assert unpack("g", pack(ROWS), lambda seq, _: seq == 9) == [ROWS[1]]
    assert unpack("g", pack(ROWS), lambda seq, _: seq > 11) == []


def test_damage_and_a_newer_format_are_refused():
    data = pack(ROWS)
    with pytest.raises(zstandard.ZstdError):
        unpack("g", data[:-1] + bytes([data[-1] ^ 1]))
    with pytest.raises(ValueError, match="format"):
        unpack("g", b"\x02" + data[1:])


def test_the_samples_that_archives_depend_on_never_change():
    samples = (ROOT / "app/games/store/packing-1.zst").read_bytes()
    assert sha256(samples).hexdigest()[:16] == "773208e4b7920812"
