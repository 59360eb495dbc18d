"""Packing a game's changes, and getting them back."""

from hashlib import sha256

import pytest
import zstandard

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


def test_damage_and_a_newer_format_are_refused():
    data = pack(ROWS)
    with pytest.raises(zstandard.ZstdError):
        unpack("g", data[:-1] + bytes([data[-1] ^ 1]))
    with pytest.raises(ValueError, match="format"):
        unpack("g", b"\x02" + data[1:])


def test_the_samples_that_archives_depend_on_never_change():
    samples = (ROOT / "app/games/store/packing-1.zst").read_bytes()
    assert sha256(samples).hexdigest()[:16] == "bc07e6018b278a8d"
