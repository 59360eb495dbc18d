"""What a policy is shown, and the version of it."""

from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from boardroom.rl.actions import mask_of
from boardroom.rl.features import Features, features_of
from engine import Knowledge, Malformed, State
from engine.internal import moves_for, quoted, without_secrets

ENCODING = 1
"""The version of the actions and features. A change to either is a new one, offered beside this."""


class Observation(TypedDict):
    observation: Features
    action_mask: NDArray[np.int8]


def observe(known: Knowledge) -> Observation:
    """What the environment would show to a seat that knows this."""
    return {
        "observation": features_of(without_secrets(known), known.seat),
        "action_mask": mask_of(known.legal_moves, known.rules),
    }


def observe_state(state: State, seat: int) -> Observation:
    """Equal to `observe(knowledge(state, seat))`, without the cost of making the knowledge."""
    return {
        "observation": features_of(state, seat),
        "action_mask": mask_of(moves_for(state, seat), state.rules),
    }


def check_encoding(version: int) -> None:
    if version != ENCODING:
        reason = f"must be {ENCODING}, the one that this Boardroom has, not {quoted(version)}"
        raise Malformed(reason, "encoding")
