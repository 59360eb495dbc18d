"""Learn to play from `steady`'s games, with NumPy alone, and then play as a bot.

    python examples/imitate.py
    boardroom arena examples/imitate.py:choose random random random --games 400

The network has one hidden layer, and gives every action a score. Its weights go in `imitate.npz`.
"""

import argparse
from functools import cache

import numpy as np

from boardroom import rl
from boardroom.bots.steady import steady

ENCODING = 1
WEIGHTS_FILE = "imitate.npz"
HIDDEN, BATCH, RATE = 256, 256, 0.003
WHIMS = 0.3
"""The part of all moves that are made at random, so that it also sees what poor play leads to."""


def inputs_of(features):
    """Leave out where the chains lie: in so few games, the network would only learn it by heart."""
    parts = rl.parts_of(features)
    figures = [part.ravel() for part in parts.values() if part.shape[-2:] != (12, 9)]
    my_shares = parts["shares"][0]
    my_lead = my_shares - parts["shares"][1:].max(axis=0)
    return np.concatenate([*figures, 3 * my_shares, 3 * my_lead])


def watch_steady(games, rng):
    """For each choice in so many games: the inputs, the mask, and what `steady` would do."""
    env, lessons = rl.env(players=4, encoding=ENCODING), []
    for _ in range(games):
        env.reset(seed=rng.integers(2**63))
        for agent in env.agent_iter():
            seen, _, over, _, _ = env.last()
            if over:
                break
            legal = np.flatnonzero(seen["action_mask"])
            action = rl.action_of(steady(env.knowledge(agent)), env.rules)
            if len(legal) > 1:
                lessons.append((inputs_of(seen["observation"]), seen["action_mask"], action))
            env.step(rng.choice(legal) if rng.random() < WHIMS else action)
    return [np.array(column) for column in zip(*lessons, strict=True)]


def forward(weights, inputs):
    """The hidden layer, and the scores."""
    first, first_bias, second, second_bias = weights
    hidden = np.maximum(inputs @ first + first_bias, 0)
    return hidden, hidden @ second + second_bias


def gradients(weights, inputs, masks, actions):
    """Of the cross-entropy, with a softmax over the legal actions only."""
    hidden, scores = forward(weights, inputs)
    scores[masks == 0] = -np.inf
    errors = np.exp(scores - scores.max(axis=1, keepdims=True))
    errors /= errors.sum(axis=1, keepdims=True)
    errors[np.arange(len(actions)), actions] -= 1
    errors /= len(actions)
    hidden_errors = errors @ weights[2].T * (hidden > 0)
    return inputs.T @ hidden_errors, hidden_errors.sum(0), hidden.T @ errors, errors.sum(0)


def train(inputs, masks, actions, epochs, rng):
    """By RMSProp, at a rate that falls with each epoch."""
    shapes = (inputs.shape[1], HIDDEN), HIDDEN, (HIDDEN, rl.ACTION_COUNT), rl.ACTION_COUNT
    weights = [rng.normal(0, 0.05, shape).astype(np.float32) for shape in shapes]
    squares = [np.full_like(each, 1e-6) for each in weights]
    for epoch in range(epochs):
        rate = RATE * (1 - epoch / epochs)
        for batch in np.array_split(rng.permutation(len(actions)), 1 + len(actions) // BATCH):
            slopes = gradients(weights, inputs[batch], masks[batch], actions[batch])
            for weight, square, slope in zip(weights, squares, slopes, strict=True):
                square += 0.01 * (slope**2 + 1e-12 - square)
                weight -= rate * slope / np.sqrt(square)
        print(f"epoch {epoch + 1} of {epochs}", flush=True)
    return weights


@cache
def saved_weights():
    with np.load(WEIGHTS_FILE) as saved:
        return list(saved.values())


def policy(observation):
    return forward(saved_weights(), inputs_of(observation["observation"]))[1]


choose = rl.as_bot(policy, encoding=ENCODING)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Learn from steady, and write " + WEIGHTS_FILE)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if min(given.games, given.epochs) < 1 or given.seed < 0:
        parser.error("--games and --epochs must be 1 or more, and --seed 0 or more")
    rng = np.random.default_rng(given.seed)
    print(f"watching {given.games} games", flush=True)
    np.savez(WEIGHTS_FILE, *train(*watch_steady(given.games, rng), given.epochs, rng))
