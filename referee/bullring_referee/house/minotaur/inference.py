"""Infers hidden hands from what their holders have played, and so from what they have kept.

A choice is modelled as a race: each card of the hand finishes after a random time, sooner for
more appeal, and the first is played. Cards in a hand are taken to be independent, so a hand is
described by `shares[..., slot]`: the chance that any one of its cards is that card.
"""

from math import log

import numpy as np

from .positions import Bytes, Floats

SLIPS = 0.02
"""Any player is allowed the odd strange card, so that one does not settle the matter."""

# The race's time is summed over a grid that is even in its logarithm.
_STEP = 1.3
_WINNING_TIMES = np.exp(_STEP * np.arange(-4, 2, dtype=np.float32))
_WINNING_CHANCES = _STEP * _WINNING_TIMES * np.exp(-_WINNING_TIMES)
_LOG_TIMES = _STEP * np.arange(-4, 32, dtype=np.float32)
_LONGEST = 30
"""Caps an exponent, since the tiny numbers beyond it are slow to compute with."""


def after_playing(
    shares: Floats, appeal: Floats, played: Bytes, hand_size: int
) -> tuple[Floats, Floats]:
    """Return the shares of a hand's other cards, and how likely it was to play `played[...]`.

    A card that would have been played sooner, had it been held, becomes less likely.
    """
    index = played[..., None].astype(np.intp)
    speeds = np.exp(np.clip(appeal - np.take_along_axis(appeal, index, -1), -_LONGEST, _LONGEST))
    slower = np.exp(-np.minimum(speeds[..., None, :] * _WINNING_TIMES[:, None], _LONGEST))
    one_is_slower = (slower @ shares[..., None])[..., 0]
    rest_are_slower = _WINNING_CHANCES * one_is_slower ** (hand_size - 2)
    slip = SLIPS / hand_size
    wins_beside = (rest_are_slower[..., None, :] @ slower)[..., 0, :] + slip
    wins = (rest_are_slower * one_is_slower).sum(axis=-1) + slip
    was_held = np.take_along_axis(shares, index, -1)[..., 0] * hand_size
    return shares * wins_beside, was_held * wins


def next_card(shares: Floats, appeal: Floats, hand_size: int) -> Floats:
    """Return the chance of each card's being played next, from `shares[kind, seat, slot]`."""
    keenest = appeal.max(axis=1, keepdims=True, where=shares.any(axis=1), initial=-np.inf)
    behind = appeal - keenest
    progress = np.exp(np.clip(behind[:, None] + _LOG_TIMES[:, None], -_LONGEST, log(_LONGEST)))
    running = np.exp(-progress)
    rest_are_running = (shares @ running.transpose(0, 2, 1)) ** (hand_size - 1)
    wins = _STEP * (rest_are_running @ (progress * running))
    return normalised(shares * (wins + SLIPS / hand_size))


def holdings(shares: Floats, unseen: Floats, hand_size: int) -> Floats:
    """Return `[rival, ..., slot]`, the chance that a rival holds a card, from shares like it.

    A card has one holder at most, so one that a rival cannot have is likelier with the others.
    """
    undealt = unseen.sum(axis=-1, keepdims=True) - hand_size * len(shares)
    chances = shares * unseen
    aside = unseen
    for _ in range(3):
        chances = chances * (hand_size / chances.sum(axis=-1, keepdims=True))
        aside = aside * (undealt / (aside.sum(axis=-1, keepdims=True) + 1e-9))
        scale = 1 / (chances.sum(axis=0) + aside + (1 - unseen))
        chances, aside = chances * scale, aside * scale
    return hand_size * normalised(chances)


def normalised(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares
