"""Whether the analysis is right: its losses against results, and its advice against real play.

OPENBLAS_NUM_THREADS=1 python -m tests.benchmarks.analysis [--scale X] [--seed S]
"""

import argparse
import itertools
import secrets
import time
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy import stats

from bullring.engine import Rules
from bullring.replay import GameRecord
from bullring_site.analysis.decisions import decisions
from bullring_site.analysis.estimates import analyse_round
from tests.benchmarks.analysis_tables import BOTS, SEARCHERS, Table, heads_after, play_games

GAMES = 10_000
SEARCHERS_WEIGHT = 0.05
"""A bot that searches is seated this often, beside any other."""
ROUNDS_ANALYSED = 300
"""This many of each bot's rounds are analysed."""
SEARCHERS_ROUNDS_ANALYSED = 80
"""Their losses vary less."""


class Company(NamedTuple):
    """A kind of table, how many of its blunders are played on, and over how many deals."""

    name: str
    has_searcher: bool
    blunders: int
    deals: int


COMPANIES = Company("no bot searches", False, 450, 300), Company("a bot searches", True, 40, 60)


class SeatRound(NamedTuple):
    table: Table
    round: int
    seat: int

    @property
    def lead(self):
        """The heads by which the seat beat its average rival."""
        heads = self.table.game.rounds[self.round].heads
        return (sum(heads) - heads[self.seat]) / (len(heads) - 1) - heads[self.seat]

    def analyse(self):
        return analyse_round(GameRecord(0, self.table.game), self.round, self.seat)


class Blunder(NamedTuple):
    place: SeatRound
    index: int
    """This is its place among the round's decisions."""
    verdict: dict

    def heads_saved(self, deals, rng):
        """Return, for each deal, the seat's heads after its move less those after the advice."""
        table, round, seat = self.place
        view = list(decisions(GameRecord(0, table.game), round, seat))[self.index].view
        moves = [self.verdict["options"][self.verdict[name]] for name in ("played", "best")]
        played, advised = heads_after(table, view, moves, deals, rng)
        return played - advised


def play_league(games, rng):
    """Play games to 66 at tables of four different bots, and return each bot's rounds."""
    weights = np.array([SEARCHERS_WEIGHT if name in SEARCHERS else 1 for name in BOTS])
    tables = []
    for _ in range(games):
        names = rng.permutation(rng.choice(BOTS, 4, replace=False, p=weights / weights.sum()))
        tables.append(Table(tuple(names.tolist()), Rules(), int(rng.integers(2**62))))
    play_games(tables, rng)
    rounds = defaultdict(list)
    for table in tables:
        for round, seat in itertools.product(range(len(table.game.rounds)), range(4)):
            rounds[table.names[seat]].append(SeatRound(table, round, seat))
    return rounds


def analyse_samples(rounds, scale, rng):
    """Return the analysis of a sample of each bot's rounds, by bot and round."""
    started = time.process_time()
    analyses = {}
    for name, each in rounds.items():
        count = SEARCHERS_ROUNDS_ANALYSED if name in SEARCHERS else ROUNDS_ANALYSED
        sample = [each[at] for at in rng.permutation(len(each))[: round(count * scale)]]
        analyses[name] = {place: place.analyse() for place in sample}
    seconds = time.process_time() - started
    verdicts = sum(len(each) for sample in analyses.values() for each in sample.values())
    print(f"{verdicts} decisions analysed, at {1000 * seconds / verdicts:.1f} ms of CPU each.\n")
    return analyses


def compare_orders(rounds, analyses, rng):
    leads = {name: [each.lead for each in rounds[name]] for name in rounds}
    names = sorted(leads, key=lambda name: -np.mean(leads[name]))
    losses = {name: _by_round(analyses[name], "gap") for name in names}
    print("| Bot | Rounds | Lead | Loss | Blunders a round |\n|---|---|---|---|---|")
    for name in names:
        blunders = np.mean(_by_round(analyses[name], "blunder"))
        figures = _interval(leads[name]), _interval(losses[name]), f"{blunders:.2f}"
        print(f"| {name} | {len(leads[name])} | {' | '.join(figures)} |")

    def correlation(pick):
        means = [[np.mean(pick(each[name])) for name in names] for each in (leads, losses)]
        return -stats.spearmanr(*means).statistic

    leads = {name: np.array(each) for name, each in leads.items()}
    resampled = [correlation(lambda each: rng.choice(each, len(each))) for _ in range(1000)]
    low, high = np.percentile(resampled, [2.5, 97.5])
    print(
        f"\nRank correlation: {correlation(np.array):.3f} ({low:.3f} to {high:.3f})\n", flush=True
    )


def play_on(analyses, scale, rng):
    results = defaultdict(list)
    for company in COMPANIES:
        for blunder in _blunders(analyses, company)[: round(company.blunders * scale)]:
            saved = blunder.heads_saved(company.deals, rng)
            table, _, seat = blunder.place
            cause = blunder.verdict["why"]["cause"]
            for group in (
                "all",
                f"where {company.name}",
                f"cause {cause}",
                f"by {table.names[seat]}",
            ):
                results[group].append((blunder.verdict["gap"], saved.mean(), stats.sem(saved)))
    print("| Blunders | Count | Advice saves heads | Clearly | Clearly costs | Gap | Saved |")
    print("|---|---|---|---|---|---|---|")
    for group in sorted(results):
        gaps, saved, errors = np.array(results[group]).T
        low, high = stats.binomtest(int(sum(saved > 0)), len(saved)).proportion_ci()
        share = f"{np.mean(saved > 0):.1%} ({low:.1%} to {high:.1%})"
        clearly = f"{sum(saved > 1.96 * errors)} | {sum(saved < -1.96 * errors)}"
        print(
            f"| {group} | {len(saved)} | {share} | {clearly} | {gaps.mean():.1f} "
            f"| {saved.mean():.1f} |"
        )


def _blunders(analyses, company):
    """List the blunders made in this company, one from each bot in turn."""
    by_bot = [
        [
            Blunder(place, index, verdict)
            for place, verdicts in sample.items()
            if any(name in SEARCHERS for name in place.table.names) == company.has_searcher
            for index, verdict in enumerate(verdicts)
            if verdict["blunder"]
        ]
        for sample in analyses.values()
    ]
    return [each for turn in itertools.zip_longest(*by_bot) for each in turn if each]


def _by_round(sample, key):
    return [sum(verdict[key] for verdict in verdicts) for verdicts in sample.values()]


def _interval(values):
    return f"{np.mean(values):.2f} ± {stats.t.ppf(0.975, len(values) - 1) * stats.sem(values):.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=float, default=1, help="0.1 does a tenth of the work")
    parser.add_argument("--seed", type=int, default=secrets.randbits(32), help="by default, fresh")
    options = parser.parse_args()
    if options.scale < 0.05:
        parser.error("--scale must be at least 0.05")
    print(f"Seed {options.seed}. Intervals are 95%.", flush=True)
    rng = np.random.default_rng(options.seed)
    rounds = play_league(round(GAMES * options.scale), rng)
    analyses = analyse_samples(rounds, options.scale, rng)
    compare_orders(rounds, analyses, rng)
    play_on(analyses, options.scale, rng)
    print(f"\nIn all, {time.process_time() / 60:.1f} minutes of CPU.")


if __name__ == "__main__":
    main()
