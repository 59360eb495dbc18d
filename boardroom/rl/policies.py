"""From a trained policy to a bot."""

from collections.abc import Callable
from typing import Any

import numpy as np

from boardroom.bots.house import Bot
from boardroom.rl.actions import ACTION_COUNT, move_of
from boardroom.rl.encoding import ENCODING, Observation, check_encoding, observe
from engine import Knowledge, Malformed, Move


def as_bot(policy: Callable[[Observation], Any], *, encoding: int = ENCODING) -> Bot:
    """A bot for the arena or a server, from a policy that was trained on this `encoding`.

    The policy gives an action, or a score for every action. Then the best legal one is played.
    """
    check_encoding(encoding)

    def choose(known: Knowledge) -> Move:
        observation = observe(known)
        legal = np.flatnonzero(observation["action_mask"])
        # Models often answer with a batch of one.
        answer = np.asarray(policy(observation)).squeeze()
        if answer.shape == ():
            return move_of(answer.item(), known.rules)
        if answer.shape != (ACTION_COUNT,):
            reason = f"must give an action or {ACTION_COUNT} scores, not an array of {answer.shape}"
            raise Malformed(reason, "policy")
        if np.isnan(answer[legal]).any():
            raise Malformed("gave NaN as the score of a legal action", "policy")
        return move_of(legal[answer[legal].argmax()], known.rules)

    return choose
