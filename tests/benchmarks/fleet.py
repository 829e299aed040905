"""How many workers one site can feed, with simulated ones that claim, deal and report at once.

python -m tests.benchmarks.fleet
"""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor

import psutil

from bullring.engine import Rules
from bullring.replay import GameRecord, Header
from bullring_referee.worker.client import SiteClient
from bullring_referee.worker.protocol import Claim, MatchResult, Report, SeatReport
from bullring_site import startup
from tests.benchmarks import live_site
from tests.support.playouts import random_game, replay_bytes

SECONDS = 20
WORKERS = 4


def simulate_one_match(client, name):
    """Whether there was one. Its games are real, since the site referees them again."""
    job = client.claim(Claim(worker=name, runtimes=["python"], runs_uploads=True, isolation=""))
    if job is None:
        return False
    games = [GameRecord(t, random_game(job.rules, t, job.seed)) for t in range(job.tables)]
    result = MatchResult(
        replay=replay_bytes(Header(rules=job.rules, bots=("",) * len(job.bots)), games),
        seats=[SeatReport(decisions=44 * job.tables, seconds=0.1) for _ in job.bots],
        seconds=2,
    )
    client.report(job, Report(attempt=job.attempt, result=result), lambda: False)
    return True


def simulate(url, token, name):
    client, end = SiteClient(url, token), time.monotonic() + SECONDS
    while time.monotonic() < end:
        if not simulate_one_match(client, name):
            time.sleep(0.05)


def cpu_seconds(site, command):
    child = site.child(command)
    return sum(sum(psutil.Process(p.pid).cpu_times()[:2]) for p in [child, *child.children()])


def main():
    with live_site.scratch_site() as folder:
        season = live_site.league_of_five_line_bots("fleet", Rules(), 30)
        token, context = startup.create_worker_token("fleet"), multiprocessing.get_context("spawn")
        with live_site.running(folder, 0) as site, ProcessPoolExecutor(WORKERS, context) as pool:

            def burst():
                names = [f"simulated-{number}" for number in range(WORKERS)]
                list(pool.map(simulate, [site.url] * WORKERS, [token] * WORKERS, names))

            burst()  # New versions' short matches.
            before = live_site.finished(season).count()
            cpu = {command: cpu_seconds(site, command) for command in ("web", "scheduler")}
            with live_site.counting_games(season) as rate:
                burst()
            matches = live_site.finished(season).count() - before
            print(f"{matches / SECONDS:.1f} matches, {rate[0]:.0f} games a second")
            for command, start in cpu.items():
                cost = 1000 * (cpu_seconds(site, command) - start) / matches
                print(f"{command}: {cost:.0f} ms of CPU a match")


if __name__ == "__main__":
    main()
