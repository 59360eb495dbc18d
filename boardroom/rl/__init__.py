"""Training a bot: a PettingZoo environment, its encoding, and a way back from a policy to a bot.

The names exported here are public. `docs/training.md` is the manual.
"""

# ruff: noqa: E402
from importlib.util import find_spec

from boardroom.name_clashes import check_is_ours

check_is_ours("engine")
for _package in ("numpy", "gymnasium", "pettingzoo"):
    if find_spec(_package) is None:
        _advice = "install Boardroom with its `rl` extra, as in: pip install './sdk/python[rl]'"
        raise ModuleNotFoundError(f"boardroom.rl needs {_package}; {_advice}", name=_package)

from boardroom.rl.actions import ACTION_COUNT, action_of, move_of
from boardroom.rl.encoding import ENCODING, Observation, observe
from boardroom.rl.environment import Environment, env
from boardroom.rl.features import FEATURE_COUNT, parts_of
from boardroom.rl.policies import as_bot

__all__ = [
    "ACTION_COUNT",
    "ENCODING",
    "FEATURE_COUNT",
    "Environment",
    "Observation",
    "action_of",
    "as_bot",
    "env",
    "move_of",
    "observe",
    "parts_of",
]
