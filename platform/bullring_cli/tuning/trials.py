"""Plays a bot with one set of values after another, against fixed opponents."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from bullring_cli.playing.bot_logs import with_own_file_name
from bullring_cli.playing.conditions import MatchConditions
from bullring_cli.playing.pool import MatchPool, PlannedMatch
from bullring_cli.playing.progress import ProgressDisplay
from bullring_cli.playing.results import Json
from bullring_cli.playing.runnable_bots import with_parameters
from bullring_cli.tuning.budget import Budget
from bullring_cli.tuning.ranges import Values, as_overrides
from bullring_referee.comparison import lead
from bullring_referee.match import MatchOutcome, RunnableBot


class PlayedTrials:
    """Real games, in which the first bot of the line-up takes each candidate's values."""

    def __init__(
        self,
        line_up: Sequence[tuple[str, RunnableBot]],
        parameters: Mapping[str, Any],
        conditions: MatchConditions,
        pool: MatchPool,
        budget: Budget,
        progress: ProgressDisplay,
    ) -> None:
        self._names = [name for name, _ in line_up]
        self._bots = [bot for _, bot in line_up]
        self._parameters = parameters
        self._conditions = conditions
        self._pool = pool
        self._budget = budget
        self._progress = progress
        self._next_table = 0
        self._faults: list[Counter[str]] = [Counter() for _ in line_up]
        self._problems = [""] * len(line_up)

    def play(
        self, candidates: Sequence[Values], batches: Iterable[int], until: float
    ) -> Iterator[list[list[float]]]:
        """See `search.Trials`. Values that make the bot fail simply score as its forfeits do."""
        outcomes = self._outcomes(candidates, batches, until)
        while len(batch := list(islice(outcomes, len(candidates)))) == len(candidates):
            for values, outcome in zip(candidates, batch, strict=True):
                self._keep_faults(values, outcome)
            yield [[lead(record) for record in outcome.games] for outcome in batch]

    def try_out(self, values: Values) -> MatchOutcome | None:
        """Play one game, which also shows the budget the bots' speed. None if it was stopped."""
        outcomes = list(self._outcomes([values], [1], until=1))
        return outcomes[0] if outcomes else None

    def faults_as_json(self) -> list[Json]:
        return [
            {"bot": name, "faults": dict(faults), "problem": problem or None}
            for name, faults, problem in zip(self._names, self._faults, self._problems, strict=True)
        ]

    def _outcomes(
        self, candidates: Sequence[Values], batches: Iterable[int], until: float
    ) -> Iterator[MatchOutcome]:
        matches = self._matches(candidates, batches)
        deadline = self._budget.deadline(until)
        for outcome in self._pool.play(matches, keep_turns=False, until=deadline):
            start_seconds = sum(seat.start_seconds for seat in outcome.seats)
            if not any(record.forfeited for record in outcome.games):
                self._budget.measure(start_seconds, outcome.seconds / len(outcome.games))
            self._budget.games_played += len(outcome.games)
            self._progress.show_logs(self._names, self._bots, outcome)
            self._progress.advance(len(outcome.games))
            yield outcome

    def _matches(
        self, candidates: Sequence[Values], batches: Iterable[int]
    ) -> Iterator[PlannedMatch]:
        bot, *opponents = self._bots
        for games in batches:
            # Each table's number gives its deals, so no two batches share any.
            spec = self._conditions.match_spec(range(self._next_table, self._next_table + games))
            self._next_table += games
            for values in candidates:
                yield spec, [with_parameters(bot, {**self._parameters, **values}), *opponents]

    def _keep_faults(self, values: Values, outcome: MatchOutcome) -> None:
        for record in outcome.games:
            for fault in record.faults:
                self._faults[fault.seat][fault.kind.value] += 1
        for index, seat in enumerate(outcome.seats):
            if seat.problem and not self._problems[index]:
                cause = f"With {as_overrides(values)}: " if index == 0 and values else ""
                self._problems[index] = cause + with_own_file_name(seat.problem, self._names[index])
