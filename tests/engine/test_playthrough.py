"""A whole game told in `playthrough.txt`, so that a change to a rule or an event shows as a diff.

To accept a change: `python -m tests.engine.test_playthrough`.
"""

from pathlib import Path

import engine
from tests.support.records import covering

PLAYTHROUGH = Path(__file__).with_name("playthrough.txt")


def words(value):
    if isinstance(value, list):
        return f"[{' '.join(map(words, value))}]"
    if isinstance(value, dict):
        return f"({' '.join(map(str, value.values()))})"
    return str(value)


def line(move_or_event):
    fields = engine.dump(move_or_event)
    return " ".join([fields.pop("type"), *(f"{key}={words(fields[key])}" for key in fields)])


def playthrough():
    record = engine.load_record(covering("3_way_merger", ruleset="mergers"))
    state, events = engine.new_game(record.rules, record.players, record.deck, record.first_seat)
    lines = [
        "Each move, with its events. A transfer is (seat cash chain shares),",
        "and a standing (seat cash rank bonuses sales team).\n",
        *map(line, events),
    ]
    for number, move in enumerate(record.moves):
        among = len(engine.legal_moves(state))
        lines.append(f"{number}. seat {state.to_act}, one move of {among}: {line(move)}")
        state, events = engine.apply(state, move)
        lines += [f"    {line(event)}" for event in events]
        if any(event.type in ("survivor_chosen", "game_ended") for event in events):
            lines.append(f"\n{state}\n")
    return "\n".join(lines)


def test_the_playthrough_is_as_committed():
    assert playthrough() == PLAYTHROUGH.read_text()


if __name__ == "__main__":
    PLAYTHROUGH.write_text(playthrough())
