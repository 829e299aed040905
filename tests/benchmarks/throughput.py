"""Games a second through the whole platform, beside bare referees, and with a crowd of readers.

python -m tests.benchmarks.throughput
"""

import multiprocessing
import random
import ssl
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import httpx

from bullring.engine import Rules
from bullring_referee.sandbox import Bubblewrap
from tests.benchmarks import live_site
from tests.support.bots import Arena
from tests.support.commands import readme_bot

SECONDS = 30
READERS = 200
READER_PAUSE = 2
"""The leaderboard refreshes itself this often."""


def bare_referee(_):
    """Matches of 256 sandboxed tables, launching included, with nothing stored or checked."""
    with tempfile.TemporaryDirectory() as folder:
        arena, games, began = Arena(Path(folder), Bubblewrap()), 0, time.monotonic()
        while time.monotonic() - began < SECONDS:
            games += len(arena.play(*[readme_bot()] * 4, rules=Rules(), tables=256).games)
        return games / (time.monotonic() - began)


def steady_rate(season):
    with live_site.counting_games(season) as rate:
        time.sleep(SECONDS)
    assert season.jobs.filter(state="waiting").exists(), "the ladder came to rest"
    return rate[0]


def crowd(site, season):
    league = season.league.get_absolute_url()
    match = live_site.finished(season).filter(games=256).first().get_absolute_url()
    paths = [league] * 7 + [f"{league}bots/bot-0/", match, f"{match}games/100/"]
    end, context = time.monotonic() + SECONDS, ssl.create_default_context()

    def read(number):
        rng, answers = random.Random(number), []
        time.sleep(rng.random() * READER_PAUSE)
        with httpx.Client(base_url=site.url, trust_env=False, verify=context, timeout=60) as client:
            while (began := time.monotonic()) < end:
                status = client.get(rng.choice(paths)).status_code
                answers.append((time.monotonic() - began, status))
                time.sleep(READER_PAUSE)
        return answers

    with live_site.counting_games(season) as rate, ThreadPoolExecutor(READERS) as pool:
        answers = [answer for reader in pool.map(read, range(READERS)) for answer in reader]
    times = [1000 * seconds for seconds, _ in answers]
    print(
        f"{READERS} readers: {len(answers) / SECONDS:.0f} pages a second, "
        f"median {live_site.percentile(times, 0.5):.0f} ms, "
        f"p95 {live_site.percentile(times, 0.95):.0f} ms, "
        f"{sum(status != 200 for _, status in answers)} errors; {rate[0]:.0f} games a second"
    )


def main():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        bare = sum(pool.map(bare_referee, range(2)))
    print(f"Two bare referees: {bare:.0f} games a second", flush=True)
    with live_site.scratch_site() as folder:
        season = live_site.league_of_five_line_bots("speed", Rules(), 12)
        with live_site.running(folder, workers=2) as site:
            live_site.wait_for_full_matches(season)
            time.sleep(5)
            two = steady_rate(season)
            print(f"Two slots: {two:.0f} games a second, {two / bare:.0%} of that", flush=True)
            crowd(site, season)
        with live_site.running(folder, workers=1):
            time.sleep(5)
            one = steady_rate(season)
    print(f"One slot: {one:.0f} games a second; two slots give {two / one:.2f} times that")


if __name__ == "__main__":
    main()
