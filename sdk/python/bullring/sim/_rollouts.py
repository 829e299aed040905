"""Each possible move, played to the end of the round on the same random deals."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bullring.engine import ROWS
from bullring.sim._boards import Boards, Bytes
from bullring.sim._hands import Seed, check_deals, generator, sample_hands
from bullring.view import View

Policy = Callable[[Boards, Bytes], ArrayLike]
"""Given the boards and a seat's `hand[card, table]`, in random order, a card for each table.

Both are copies, which it may change.
"""

# More than this at once would not fit in the processor's cache.
_DEALS_AT_ONCE = 2048


def rollouts(
    view: View, deals: int, *, seed: Seed = None, policy: Policy | None = None
) -> NDArray[np.int32]:
    """The heads taken from now to the end of the round, as `[move, deal, seat]`.

    The moves are the cards of `view.hand` or, at a row choice, the four rows. All moves meet the
    same deals and the same cards from the other seats, so their results can be compared in pairs.
    After the move, everybody plays random cards and takes the cheapest row; a `policy` chooses
    this seat's cards instead.

    `seed` is a number, a bot's `rng` or a NumPy generator. Raises ValueError if the round is over.
    """
    check_deals(deals)
    if not view.hand and not view.revealed:
        raise ValueError("the round is over, so there is no move to try")
    rng = generator(seed)
    sizes = [min(_DEALS_AT_ONCE, deals - done) for done in range(0, deals, _DEALS_AT_ONCE)]
    parts = [_play_out(view, sample_hands(view, size, seed=rng), policy) for size in sizes]
    return np.concatenate(parts, axis=2, dtype=np.int32).transpose(1, 2, 0)


def _play_out(view: View, hands: Bytes, policy: Policy | None) -> NDArray[np.int16]:
    """The heads taken, as `[seat, move, deal]`."""
    players, _, deals = hands.shape
    moves = np.array(range(ROWS) if view.revealed else view.hand, np.uint8)
    move = moves.repeat(deals)
    boards = Boards.of([view.rows]).tile(len(move))
    hands = np.tile(hands, len(moves))
    if view.revealed:
        taken = boards.play(np.tile(np.array(view.revealed)[:, None], len(move)), move)
    else:
        _bring_to_front(hands[view.seat], move)
        taken, hands = boards.play(hands[:, 0]), hands[:, 1:]
    for turn in range(hands.shape[1]):
        if policy is not None:
            hand = hands[view.seat, turn:]
            _bring_to_front(hand, _ask(policy, boards, hand))
        taken += boards.play(hands[:, turn])
    return taken.reshape(players, len(moves), deals)


def _ask(policy: Policy, boards: Boards, hand: Bytes) -> Bytes:
    cards = np.asarray(policy(boards.tile(1), hand.copy()))
    if cards.shape != hand.shape[1:]:
        raise ValueError(f"the policy must return shape {hand.shape[1:]}, not {cards.shape}")
    if not (held := (hand == cards).any(axis=0)).all():
        card, its_hand = cards[held.argmin()], hand[:, held.argmin()]
        raise ValueError(f"the policy chose {card}, a card that is not in its hand {its_hand}")
    return cards.astype(np.uint8)


def _bring_to_front(hand: Bytes, cards: Bytes) -> None:
    """At each table, swap the given card with the hand's first."""
    hand += (hand == cards).view(np.uint8) * (hand[0] - cards)
    hand[0] = cards
