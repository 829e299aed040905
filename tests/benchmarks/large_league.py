"""What a refit and the pages cost in a league of 1,000 bots and 10 million games, on SQLite.

python -m tests.benchmarks.large_league [BOTS [MATCHES]]
"""

import os
import secrets
import sys
import tempfile
import time
from contextlib import contextmanager

import django
import numpy as np

GAMES = 250
SEATS = 4


@contextmanager
def timed(name, times=1):
    from django.db import connection

    queries = []

    def count(execute, *args):
        queries.append(None)
        return execute(*args)

    started = time.process_time()
    with connection.execute_wrapper(count):
        yield
    cost = 1000 * (time.process_time() - started) / times
    print(f"{name:<40}{cost:>8.0f} ms of CPU {len(queries) // times:>6} queries", flush=True)


def enter_bots(season, owner, count):
    from django.utils import timezone

    from bullring_site.bots.models import Bot, Entry, Version

    bots = Bot.objects.bulk_create(
        Bot(league=season.league, name=f"bot-{number}", owner=owner if number < 3 else None)
        for number in range(count)
    )
    versions = Version.objects.bulk_create(
        Version(bot=bot, number=1, state="accepted", uploaded_at=timezone.now()) for bot in bots
    )
    Entry.objects.bulk_create(
        Entry(season=season, bot=each.bot, version=each, is_active=True) for each in versions
    )
    return list(season.entries.filter(is_active=True).order_by("pk"))


def add_matches(season, entries, count, rng):
    """Made-up tallies, in which later entries are stronger."""
    from django.utils import timezone

    from bullring_site.matches.models import Match, Seat

    sizes = {"games": GAMES, "clean_games": GAMES, "rounds": 4 * GAMES}
    matches = Match.objects.bulk_create(
        Match(season=season, finished_at=timezone.now(), **sizes) for _ in range(count)
    )
    seats = []
    for match in matches:
        drawn = rng.choice(len(entries), SEATS, replace=False)
        chances = 1 / (1 + np.exp(-2 * np.subtract.outer(drawn, drawn) / len(entries)))
        wins = rng.binomial(GAMES, chances)
        ahead = np.triu(wins, 1) + np.triu(GAMES - wins, 1).T
        for index, (number, row) in enumerate(zip(drawn, ahead.tolist(), strict=True)):
            who = {"entry_id": entries[number].pk, "bot_id": entries[number].bot_id}
            sums = {"ahead_of": row, "beaten": sum(row), "places": SEATS * GAMES - sum(row)}
            seats.append(Seat(match=match, index=index, **who, **sums))
    Seat.objects.bulk_create(seats)
    season.mark_changed()


def measure(bots=1000, matches=40_000):
    from django.core.management import call_command
    from django.test import Client

    from bullring.engine import Rules
    from bullring_site.accounts.models import User
    from bullring_site.ratings.fitting import refit
    from tests.site.support import new_league

    call_command("migrate", verbosity=0)
    rng, owner = np.random.default_rng(1), User.objects.create_user("owner")
    season = new_league("Large", Rules(players=SEATS))
    entries = enter_bots(season, owner, bots)
    for count, name in (matches, "first refit, of every match"), (10, "refit after ten more"):
        add_matches(season, entries, count, rng)
        with timed(name):
            refit(season)

    client, league = Client(headers={"Host": "localhost"}), season.league.get_absolute_url()
    client.force_login(owner)
    for url in "/", league, f"{league}?page=15", f"{league}projector/", f"{league}bots/bot-0/":
        assert client.get(url).status_code == 200
        with timed(url, times=10):
            for _ in range(10):
                client.get(url)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            BULLRING_DATA=folder,
            BULLRING_SECRET_KEY=secrets.token_hex(32),
            BULLRING_HOSTS="",
            DATABASE_URL="",
            DJANGO_SETTINGS_MODULE="bullring_site.settings",
        )
        django.setup()
        measure(*map(int, sys.argv[1:]))
