"""The engine behind PettingZoo's turn-based API."""

from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from bullring._views import view_of
from bullring.engine import Game, Rules, deal
from bullring.rl._encoding import ACTIONS, Observation, move_for, observe, upper_bounds
from bullring.view import View


class Environment(AECEnv[str, Observation, SupportsIndex | None]):  # type: ignore[misc]
    """The seats choose their cards one after another, and none sees another's until all have.

    When a turn has been played, each seat's reward is minus the heads that it took.
    """

    metadata = {"name": "bullring_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(self, rules: Rules, render_mode: str | None) -> None:
        if render_mode not in (None, "ansi"):
            raise ValueError(f"render_mode is 'ansi' or None, not {render_mode!r}")
        if not isinstance(rules, Rules):
            raise TypeError(f"give the rules as in Rules(players=4), not {rules!r}")
        super().__init__()
        self.rules = rules
        self.render_mode = render_mode
        self.possible_agents = [f"seat_{seat}" for seat in range(rules.players)]
        self.observation_spaces = {
            agent: _observation_space(rules) for agent in self.possible_agents
        }
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents}
        self._rng = np.random.default_rng()
        self._game = Game(rules)
        self._cards: list[int] = []

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game. A seed decides its deals, and those of the unseeded games after it."""
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[0]
        self._skip_agent_selection = None
        self._game, self._cards = Game(self.rules), []
        self._deal()

    def view(self, agent: str) -> View:
        """What a bot in this seat would be given now, for observations of your own."""
        self._check_started()
        if agent not in self.possible_agents:
            raise ValueError(f"the agents are {self.possible_agents}, not {agent!r}")
        choosing_row = len(self._cards) == self.rules.players and agent == self.agent_selection
        revealed = self._cards if choosing_row else ()
        return view_of(self._game, self.possible_agents.index(agent), revealed=revealed)

    def observe(self, agent: str) -> Observation:
        """A seat that is not to move has no legal action."""
        observation = observe(self.view(agent))
        if agent != self.agent_selection:
            observation["action_mask"][:] = 0
        return observation

    def step(self, action: SupportsIndex | None) -> None:
        """Raises ValueError, and changes nothing, if the action is not legal."""
        self._check_started()
        if not self.agents:
            raise RuntimeError("the game is over: call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{agent} is still playing, so its action cannot be None")
        view = self.view(agent)
        move = move_for(view, action)
        self._cumulative_rewards[agent] = 0.0
        self._clear_rewards()
        if view.revealed:
            self._play_turn(move)
        else:
            self._add_card(move)
        self._accumulate_rewards()

    def render(self) -> str | None:
        if self.render_mode is None:
            return None
        self._check_started()
        rows = [" ".join(f"{card:3}" for card in row) for row in self._game.rounds[-1].rows]
        return "\n".join([*rows, f"Heads: {' '.join(map(str, self._game.totals))}"])

    def close(self) -> None:
        """There is nothing to release."""

    def _add_card(self, card: int) -> None:
        self._cards.append(card)
        if len(self._cards) < self.rules.players:
            self.agent_selection = self.agents[len(self._cards)]
        elif (chooser := self._game.rounds[-1].chooser(self._cards)) is not None:
            self.agent_selection = self.agents[chooser]
        else:
            self._play_turn(None)

    def _play_turn(self, row_choice: int | None) -> None:
        round, before = self._game.rounds[-1], self._game.totals
        round.play(self._cards, row_choice)
        for agent, old, new in zip(self.agents, before, self._game.totals, strict=True):
            self.rewards[agent] = float(old - new)
        self._cards, self.agent_selection = [], self.agents[0]
        if self._game.is_over:
            self.terminations = dict.fromkeys(self.agents, True)
        elif round.is_over:
            self._deal()

    def _deal(self) -> None:
        self._game.start_round(deal(self.rules, self._rng.bytes(32)))

    def _check_started(self) -> None:
        if not self._game.rounds:
            raise RuntimeError("there is no game yet: call reset()")


def _observation_space(rules: Rules) -> spaces.Space[Any]:
    numbers = spaces.Box(0, upper_bounds(rules), dtype=np.float32)
    return spaces.Dict(observation=numbers, action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8))
