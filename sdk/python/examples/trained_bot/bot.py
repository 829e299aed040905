"""Plays the trained policy, at all its tables in one step. Run train.py first."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from policy import WEIGHTS, chances, describe

from bullring import Bot, View
from bullring.rl import move_for, observe


class Trained(Bot):
    @classmethod
    def load(cls) -> None:
        if not WEIGHTS.exists():
            raise FileNotFoundError(f"There is no {WEIGHTS.name}. Run train.py to make it.")
        cls.weights = np.load(WEIGHTS)

    @classmethod
    def choose_cards(cls, views: Sequence[View], bots: Sequence[Self]) -> list[int]:
        features, legal = describe([observe(view) for view in views])
        actions = chances(cls.weights, features, legal).argmax(axis=1)
        return [move_for(view, action) for view, action in zip(views, actions, strict=True)]
