"""What one seat believes about the others in one game: their kinds, and their hands."""

import numpy as np

from bullring import Rules, View
from bullring.engine import HAND_SIZE
from bullring.sim import Boards

from . import inference
from .beliefs import Beliefs
from .model import KINDS, STRANGER, Model
from .positions import SLOTS, Floats


class Rivals:
    def __init__(self, model: Model, rules: Rules, seat: int) -> None:
        self._model, self._rules = model, rules
        self._seats = [other for other in range(rules.players) if other != seat]
        self._evidence = np.tile(np.log(STRANGER)[:, None], len(self._seats))
        """`[kind, rival]`: the logarithm of how well a kind explains the finished rounds."""
        self._round: int | None = None

    def study(self, view: View) -> None:
        """Learn from a finished round, which shows what each hand held at every choice."""
        self.watch(view)
        played = np.array([turn.cards for turn in view.history])[:, self._seats]
        for turn, appeal in enumerate(self._appeals):
            in_hand = appeal[:, played[turn:]]
            speeds = np.exp(in_hand - in_hand.max(axis=1, keepdims=True))
            chosen = speeds[:, 0] / speeds.sum(axis=1)
            self._evidence += np.log(chosen + inference.SLIPS / (HAND_SIZE - turn))

    def watch(self, view: View) -> None:
        """Take in the turns of this round that are finished. Seeing one again changes nothing."""
        if view.round != self._round:
            self._start_round(view)
        # A hand's last card is no choice.
        for turn in range(self._turns_watched, min(view.turn, HAND_SIZE - 1)):
            self._take_in(view, view.history[turn].cards)

    def beliefs(self, view: View) -> Beliefs:
        """Return what to expect of the turn that `view` is deciding. Call `watch` first."""
        size = HAND_SIZE - view.turn
        unseen = self._unplayed.copy()
        unseen[list(view.hand)] = 0
        if view.revealed:
            unseen[view.revealed[view.seat]] = 0
        evidence = self._evidence + self._round_evidence
        kinds = inference.normalised(np.exp(evidence - evidence.max(axis=0)).T).T[:, :, None]
        shares = (kinds * self._shares).sum(axis=0)
        held = inference.holdings(shares, unseen, size)
        next_card, appeal = held, np.zeros((len(KINDS), SLOTS), np.float32)
        if size > 1:
            # What the other hands rule in or out holds whatever a rival's kind is.
            by_kind = inference.normalised(self._shares * (held / (shares + (1 - self._unplayed))))
            appeal = self._appeal(view)
            next_card = (kinds * inference.next_card(by_kind, appeal, size)).sum(axis=0)
        appeal = kinds[:, :, 0].T @ appeal
        return Beliefs(
            unseen[None], held[:, None], next_card[:, None], appeal[:, None], kinds[:, :, 0]
        )

    def _start_round(self, view: View) -> None:
        self._round, self._turns_watched = view.round, 0
        self._unplayed = np.zeros(SLOTS, np.float32)
        self._unplayed[self._rules.cards] = 1
        self._unplayed[list(view.starting_rows)] = 0
        self._shares = np.tile(inference.normalised(self._unplayed), (*self._evidence.shape, 1))
        """`[kind, rival, slot]`: what the whole table can tell of a hand, given its kind."""
        self._round_evidence = np.zeros_like(self._evidence)
        self._appeals: list[Floats] = []

    def _take_in(self, view: View, cards: tuple[int, ...]) -> None:
        played = np.tile(np.array(cards, np.uint8)[self._seats], (len(KINDS), 1))
        appeal = self._appeal(view)[:, None]
        size = HAND_SIZE - self._turns_watched
        shares, likelihood = inference.after_playing(self._shares, appeal, played, size)
        self._round_evidence += np.log(likelihood)
        self._unplayed[list(cards)] = 0
        self._shares = inference.normalised(shares * self._unplayed)
        self._turns_watched += 1

    def _appeal(self, view: View) -> Floats:
        """Return `[kind, slot]` for the first turn that has not been taken in."""
        turn = self._turns_watched
        if turn == len(self._appeals):
            boards = Boards.of([view.rows if turn == view.turn else view.boards[turn]])
            players, unplayed = self._rules.players, self._unplayed[None]
            appeal = self._model.appeal(players, boards, unplayed, HAND_SIZE - turn)
            self._appeals.append(appeal[:, 0])
        return self._appeals[turn]
