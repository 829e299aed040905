"""Trains the policy by self-play with REINFORCE, and saves it beside the bot."""

import argparse

import numpy as np
from pettingzoo import AECEnv
from policy import FEATURES, WEIGHTS, Array, chances, describe

from bullring import Rules, rl

LEARNING_RATE = 0.003
DISCOUNT = 0.7


def play(env: AECEnv, weights: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """One game. By turn and seat: the slope of the action's log-probability, and its reward."""
    slopes, rewards = [], []
    env.reset(seed=int(rng.integers(2**63)))
    for _ in env.agent_iter():
        observation, reward, terminated, _, _ = env.last()
        rewards.append(reward)
        if terminated:
            env.step(None)
            continue
        features, legal = describe([observation])
        [policy] = chances(weights, features, legal)
        action = rng.choice(len(policy), p=policy)
        slopes.append(features[0, action] - policy @ features[0])
        env.step(action)
    seats = env.max_num_agents
    # A seat learns its reward when it is next asked, so the first ones belong to no action.
    return np.reshape(slopes, (-1, seats, FEATURES)), np.reshape(rewards, (-1, seats))[1:]


def train(games: int, seed: int) -> Array:
    # With automatic rows every action is a card. The bot's default takes the same rows.
    env = rl.env(Rules(players=4, rounds=1, automatic_rows=True))
    rng, weights = np.random.default_rng(seed), np.zeros(FEATURES)
    for _ in range(games):
        slopes, returns = play(env, weights, rng)
        for turn in reversed(range(len(returns) - 1)):
            returns[turn] += DISCOUNT * returns[turn + 1]
        advantages = returns - returns.mean(axis=1, keepdims=True)
        weights += LEARNING_RATE * np.tensordot(advantages, slopes)
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    np.save(WEIGHTS, train(options.games, options.seed))
    print(f"Saved {WEIGHTS}")
