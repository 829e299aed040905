import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from random import Random
from unittest import mock

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from bullring.engine import Rules
from bullring_site.common import backlog
from bullring_site.common.backlog import holding
from bullring_site.common.receiving import ARRIVED_AT
from bullring_site.entering import comparisons
from bullring_site.entering.uploads import upload
from bullring_site.jobs import outages
from bullring_site.jobs.models import Job
from bullring_site.jobs.workers import current_fleet
from bullring_site.matches.models import Batch
from bullring_site.ratings.fitting import refit
from bullring_site.scheduler import batches
from bullring_site.scheduler.planning import queue_ladder_matches
from bullring_site.seasons import finals, lifecycle
from bullring_site.server.answers import Answer
from bullring_site.server.front import SMALL_BYTES, Front
from bullring_site.server.handler import Handler
from tests.site.steps import CLUB, baseline, entrants, freeze, refusal
from tests.site.support import Api, active, browser_of, enter, new_league, played, queue, source

MINE = f"{CLUB}/bots/mine"


def test_an_upload_before_the_deadline_counts_though_checked_after(season, teacher, owner, worker):
    enter(season, owner, worker)
    upload(season, owner, "mine", "bot.py", source(1))
    freeze(season, teacher)
    upload(season, owner, "mine", "bot.py", source(1))
    assert "not been checked yet: mine" in refusal(
        Api(teacher).send("post", f"{CLUB}/finals", {"games": 10})
    )
    worker.check()
    assert active(season).number == 2


def test_finals_wait_for_an_upload_that_brings_a_retired_bot_back(season, teacher, owner, worker):
    entrants(season, worker, "rival")
    enter(season, owner, worker)
    Api(owner).send("patch", MINE, {"retired": True})
    upload(season, owner, "mine", "bot.py", source(1))
    freeze(season, teacher)
    with pytest.raises(ValidationError, match="not been checked yet: mine"):
        start_the_finals(season, teacher)
    worker.check()
    assert start_the_finals(season, teacher).entries.get(bot__name="mine").version.number == 2


def test_an_upload_that_brings_a_retired_bot_back_is_carried_over(season, teacher, owner, worker):
    enter(season, owner, worker)
    Api(owner).send("patch", MINE, {"retired": True})
    upload(season, owner, "mine", "bot.py", source(1))
    lifecycle.archive_season(season, teacher)
    following = lifecycle.start_next_season(season, teacher, season.terms, keep_bots=True)
    worker.check()
    assert active(following).number == 2


def start_the_finals(season, teacher):
    return finals.start(season, teacher, 10, rank_by="rating", hidden=True)


@contextmanager
def waiting_for_its_turn(path, size):
    """A request has wholly reached the web server, whose thread has not got to it yet."""
    has_arrived, may_go_on = threading.Event(), threading.Event()

    def answer(_handler, _request):
        may_go_on.wait()
        return Answer.refusal(400, "")

    @contextmanager
    def holding_and_saying_so(*arguments):
        with holding(*arguments):
            has_arrived.set()
            yield

    receive = mock.AsyncMock(return_value={"type": "http.request", "body": b"x" * size})
    scope = {"method": "POST", "path": path, "headers": [(b"content-length", b"%d" % size)]}
    with (
        mock.patch.object(Handler, "answer", answer),
        mock.patch.object(Handler, "answer_unread", answer),
        mock.patch.object(backlog, "holding", holding_and_saying_so),
        mock.patch.object(outages, "start_listening"),
        mock.patch("sys.setswitchinterval"),
        ThreadPoolExecutor() as pool,
    ):
        served = pool.submit(asyncio.run, Front()(scope, receive, mock.AsyncMock()))
        try:
            assert has_arrived.wait(60)
            yield
        finally:
            may_go_on.set()
            served.result()


@pytest.mark.parametrize("size", [1, SMALL_BYTES + 1])
def test_finals_wait_for_an_upload_that_has_arrived_but_is_not_stored(
    season, teacher, worker, size
):
    entrants(season, worker, "rival")
    with waiting_for_its_turn("/api/v1/leagues/club-2/bots/mine/versions", size):
        with waiting_for_its_turn(f"/api/v1{MINE}/versions", size):
            freeze(season, teacher)
            with pytest.raises(ValidationError, match="still taking in"):
                start_the_finals(season, teacher)
        with waiting_for_its_turn(f"/api/v1{MINE}/versions", size):  # This one is late.
            assert start_the_finals(season, teacher)


def test_an_upload_is_judged_by_when_its_last_byte_arrived(season, teacher, owner, worker):
    freeze(season, teacher)
    season.refresh_from_db()
    caller = Api(owner)
    caller.client.defaults[ARRIVED_AT] = season.deadline - timedelta(microseconds=1)
    assert not caller.upload(f"{MINE}/versions", source(1)).json()["late"]
    worker.check()
    assert active(season).number == 1

    caller.client.defaults[ARRIVED_AT] = season.deadline
    answer = caller.upload(f"{MINE}/versions", source(2)).json()
    assert answer["state"] == "checking"
    assert answer["late"]
    assert "arrived after the deadline" in browser_of(owner).get(answer["url"]).text
    worker.check()
    assert active(season).number == 1


def test_nothing_changes_a_frozen_entry_until_the_deadline_moves(season, teacher, owner, worker):
    enter(season, owner, worker)
    enter(season, owner, worker, variant=1)
    freeze(season, teacher)
    caller = Api(owner)
    sent_again = caller.upload(f"{MINE}/versions", source(0)).json()
    assert sent_again["late"]
    assert datetime.fromisoformat(sent_again["uploaded_at"]) < season.deadline
    assert "It arrived in time" in browser_of(owner).get(sent_again["url"]).text
    enter(season, owner, worker, variant=2)
    enter(season, owner, worker, "second", variant=3)
    assert "deadline" in refusal(caller.send("post", f"{MINE}/versions/3/activate"))
    assert "deadline" in refusal(caller.send("patch", MINE, {"retired": True}))
    assert active(season).number == 2
    assert caller.get(f"{CLUB}/bots/second").json()["active_version"] is None

    lifecycle.set_deadline(season, teacher, timezone.now() + timedelta(hours=1))
    assert active(season).number == 3
    assert active(season, "second").number == 1


def test_practice_and_other_leagues_go_on_in_a_freeze(season, teacher, owner, worker):
    entrants(season, worker, "rival")
    enter(season, owner, worker)
    other = new_league("Other", Rules(rounds=1))
    freeze(season, teacher)
    baseline(season, teacher, worker, "bar")
    late = enter(season, owner, worker, variant=1)
    caller = Api(owner)
    assert "another's entry" in refusal(
        caller.send("post", f"{MINE}/matches", {"opponents": ["rival"]})
    )
    match = caller.send("post", f"{MINE}/matches", {"opponents": ["bar"]}).json()
    assert [(seat["bot"], seat["version"]) for seat in match["seats"][:2]] == [
        ("mine", 2),
        ("bar", 1),
    ]
    assert len(worker.drain()) == 1

    comparisons.start_comparison(season, late.bot, owner, 2, 1)
    for seed in range(8):
        batches.queue_batches(season, current_fleet(), Random(seed))
        Job.objects.update(state="done")
    met = {digest for batch in Batch.objects.all() for digest in batch.opponents}
    assert met
    assert active(season, "rival").digest not in met

    assert enter(other, owner, worker, variant=5).entries.get().is_active
    assert queue_ladder_matches(other, current_fleet(), Random(1))


def test_a_challenge_is_unrated_and_needs_valid_versions(season, owner, worker):
    entrants(season, worker, "rival")
    caller = Api(owner)
    caller.upload(f"{MINE}/versions", source())
    assert "passed its check" in refusal(caller.send("post", f"{MINE}/matches"))
    worker.check()
    caller.upload(f"{CLUB}/bots/broken/versions", source(1))
    worker.check(problem="no")
    assert "broken" in refusal(caller.send("post", f"{MINE}/matches", {"opponents": ["broken"]}))
    assert not season.matches.exists()
    page = browser_of(owner).post(f"{MINE}/challenges/", {"opponents": ["rival"]}, follow=True)
    assert "waits for a worker" in page.text
    assert refusal(caller.send("post", f"{MINE}/matches"), 429)
    worker.drain()
    refit(season)
    assert Api().get(f"{CLUB}/standings").json()["count"] == 0


def test_a_deadline_is_typed_in_a_zone_and_cannot_be_backdated(season, teacher):
    client = browser_of(teacher)
    year = timezone.now().year + 1

    def set_to(deadline, zone="Europe/Kyiv"):
        return client.post(f"{CLUB}/season/", {"deadline": deadline, "zone": zone})

    assert "from now on" in set_to("2020-01-15T12:00").text
    set_to(f"{year}-01-15T12:00", "Asia/Tokyo")
    season.refresh_from_db()
    assert season.deadline == datetime(year, 1, 15, 3, tzinfo=UTC)
    assert "ambiguous" in set_to("2020-03-29T03:30").text


def test_an_archived_season_stays_and_the_next_starts_from_zero(season, teacher, owner, worker):
    enter(season, owner, worker)
    match = played(season, worker, "mine", "house:greedy")
    refit(season)
    queue(season, "mine")
    caller = Api(teacher)
    before = Api().get(f"{CLUB}/standings").json()
    assert "Archive" in refusal(caller.send("post", f"{CLUB}/seasons"))
    assert caller.send("post", f"{CLUB}/archive").json()["phase"] == "archived"
    assert worker.claim() is None
    assert queue_ladder_matches(season, current_fleet(), Random(1)) == []
    assert "archived" in refusal(Api(owner).upload(f"{MINE}/versions", source(1)))

    assert caller.send("post", f"{CLUB}/seasons", {"rules": {"players": 2}}).json()["number"] == 2
    assert caller.get(CLUB).json()["rules"]["players"] == 2
    worker.check()
    assert caller.get(MINE).json()["active_version"] == 1
    assert Api().get(f"{CLUB}/standings").json()["count"] == 0
    assert Api().get(f"{CLUB}/standings?season=1").json() == before
    assert "archived" in refusal(
        caller.send("patch", f"{CLUB}/matches/{match.pk}", {"voided": True})
    )
    assert "mine" in browser_of(owner).get(f"{CLUB}/seasons/1/").text
