"""Bots. A bot is a function from an `engine.Knowledge` to one of its legal moves.

Public: `steady.steady`, `shark.shark`, `shark.search` and `shark.analyse`. The rest may change.
"""

from boardroom.name_clashes import check_is_ours

check_is_ours("engine")
