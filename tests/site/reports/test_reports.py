"""A version's report: who may ask, what it draws on, how it is made, and what later changes do."""

import json
import zipfile
from datetime import timedelta
from functools import cache

import pytest
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db.models import F
from django.utils import timezone

from bullring_site.accounts.models import User
from bullring_site.analysis import estimates, losses
from bullring_site.common.storage import StorageError
from bullring_site.leagues.models import League
from bullring_site.matches.models import Match
from bullring_site.ratings.fitting import refit
from bullring_site.ratings.models import Rating
from bullring_site.reports import making, reading, sources
from bullring_site.reports.asking import ask_for_report
from bullring_site.reports.models import Finding, Report
from bullring_site.reports.reading import summaries_above, summary_of
from bullring_site.roster import members
from bullring_site.scheduler import loop
from bullring_site.seasons import finals, league_deletion, lifecycle, rulings
from bullring_site.upkeep import accounts, pruning
from bullring_site.upkeep.export import export
from tests.site.steps import baseline, entrants, play_out, start_finals
from tests.site.support import browser_of, enter, played
from tests.site.viewer.games import header_for, play

REPORT = "/leagues/club/bots/mine/versions/1/report/"
LADDER = "house:greedy", "rival", "house:highest", "mine", "house:random"


@cache
def one_analysis():
    return estimates.analyse_round(play(header_for(rounds=1)), 0, 0)


@pytest.fixture(autouse=True)
def analysed(monkeypatch):
    """List the rounds that are analysed. All get one answer, since the analysis is slow."""
    calls = []

    def analyse_round(*arguments):
        calls.append(arguments)
        return one_analysis()

    monkeypatch.setattr(losses, "analyse_round", analyse_round)
    return calls


@pytest.fixture
def entry(season, owner, outsider, worker):
    """The owner's bot has played two matches of two rounds, and has three bots above it."""
    version = enter(season, owner, worker)
    enter(season, outsider, worker, "rival", variant=1)
    played(season, worker, "rival", "mine", "house:greedy", "house:highest")
    played(season, worker, "mine", "rival")
    refit(season)
    for rank, name in enumerate(LADDER):
        Rating.objects.filter(entry__bot__name=name).update(rating=2000 - rank, group=0)
    return version.entries.get()


def make_all():
    while making.take_step():
        pass


def made(entry):
    ask_for_report(entry)
    make_all()
    return summary_of(entry)


def test_a_request_only_queues_it_and_the_scheduler_makes_it(entry, owner, analysed):
    browser = browser_of(owner)
    for page in entry.bot, entry.version:
        assert REPORT in browser.get(page.get_absolute_url()).text
    assert "Make the report" in browser.get(REPORT).text
    assert not Report.objects.exists()
    assert "is being made" in browser.post(REPORT, follow=True).text
    assert not Finding.objects.filter(counts__isnull=False).exists()
    assert analysed == []

    loop.Scheduler(lambda _count: None, clock=lambda: 0).tick()
    page = browser.get(REPORT)
    assert "data-live" not in page.text
    assert "the report</button>" not in page.text
    assert page.text.count("&amp;analysis=") == 10
    assert [each.entry.bot.name for each in page.context["rivals"]] == list(LADDER[2::-1])
    stats = page.context["summary"].stats
    assert stats.heads.value == sum(seat.heads for seat in entry.seats.all()) / 4
    assert stats.heads_lost.value == pytest.approx(sum(each["gap"] for each in one_analysis()))


def test_an_opponent_counts_once_a_round_however_many_seats_it_has(entry):
    summary = made(entry)
    meetings = {bot.name: summary.meetings[bot.pk] for bot in entry.bot.league.bots.all()}
    first, second = entry.seats.order_by("match")
    assert meetings["rival"].heads == first.heads + second.heads
    assert meetings["house:greedy"].heads == first.heads
    assert meetings["house:random"].heads == second.heads
    assert meetings["house:random"].rounds == 2
    assert meetings["mine"].rounds == 0


def test_it_is_for_the_team_of_the_moment(season, entry, teacher, outsider):
    made(entry)
    browser = browser_of(outsider)
    assert browser.get(REPORT).status_code == 403
    assert REPORT not in browser.get(entry.version.get_absolute_url()).text
    mate = User.objects.create_user("mate")
    for name in "owner", "mate":
        members.add_or_change_member(season.league, teacher, name, role="contestant", team="Bulls")
    assert "By cause" in browser_of(mate).get(REPORT).text
    season.league.members.filter(user=mate).delete()
    assert browser_of(mate).get(REPORT).status_code == 403


def test_asking_again_adds_nothing_and_rivals_share_their_reports(season, entry):
    rival = season.entries.get(bot__name="rival")
    for asked in entry, entry, rival:
        ask_for_report(asked)
    reports = set(Report.objects.values_list("pk", flat=True))
    assert len(reports) == 4
    make_all()
    for asked in entry, rival:
        ask_for_report(asked)
    assert set(Report.objects.values_list("pk", flat=True)) == reports


def test_a_rivals_place_in_the_queue_does_not_hide_the_button(season, entry, owner):
    ask_for_report(season.entries.get(bot__name="rival"))
    assert "Make the report" in browser_of(owner).get(REPORT).text


def test_the_page_follows_its_rivals_reports_while_it_offers_an_update(
    season, entry, owner, worker
):
    ask_for_report(entry)
    while not entry.reports.get().is_ready:
        making.take_step()
    played(season, worker, "mine")
    page = browser_of(owner).get(REPORT).text
    assert "Update the report" in page
    assert "data-live" in page


def test_a_bot_has_one_version_in_the_queue(season, entry, owner, worker):
    newer = enter(season, owner, worker, variant=2).entries.get()
    played(season, worker, "mine")
    ask_for_report(entry)
    with pytest.raises(ValidationError, match="another version"):
        ask_for_report(newer)
    make_all()
    assert made(newer).matches == 1


def test_the_old_report_stays_until_the_new_one_is_ready(season, entry, owner, worker):
    old = made(entry).report
    played(season, worker, "mine", "rival")
    assert "Update the report" in browser_of(owner).get(REPORT).text
    ask_for_report(entry)
    assert Report.objects.filter(entry__bot__name="rival").count() == 1
    while entry.reports.count() == 2:
        assert summary_of(entry).report == old
        making.take_step()
    assert summary_of(entry).matches == 3


def test_its_sample_is_bounded(season, entry, worker, analysed, monkeypatch):
    monkeypatch.setattr(sources, "MATCHES", 2)
    monkeypatch.setattr(making, "ROUNDS_COUNTED", 8)
    monkeypatch.setattr(making, "ROUNDS_ANALYSED", 4)
    Rating.objects.all().delete()
    latest = [played(season, worker, "mine", games=6) for _ in range(2)]
    summary = made(entry)
    assert {each.seat.match for each in Finding.objects.all()} == set(latest)
    assert summary.stats.counts.rounds == 8
    assert len(analysed) == 4


def test_it_draws_only_on_the_ladders_rated_matches(season, entry, teacher, owner, worker):
    public = set(season.matches.all())
    Match.objects.filter(pk=played(season, worker, "mine").pk).update(is_rated=False)
    rulings.set_voided(played(season, worker, "mine"), teacher, voided=True)
    Match.objects.filter(pk=played(season, worker, "mine").pk).update(replay="")
    baseline(season, teacher, worker, "secret-baseline", "secret")
    entrants(season, worker, "a", "b")
    play_out(start_finals(season, teacher, hidden=True), worker)

    browser_of(teacher).post(REPORT)
    make_all()
    assert {each.seat.match for each in entry.reports.get().findings.all()} == public
    assert not Finding.objects.filter(seat__match__season__kind="finals").exists()
    assert "secret-baseline" not in browser_of(owner).get(REPORT).text
    finals.publish(season, teacher)
    assert sources.seats_to_study(season.find_finals().entries.get(bot=entry.bot)) == []


def test_voiding_and_pruning_show_in_a_stored_report(season, entry, teacher):
    made(entry)
    first, second = season.matches.order_by("pk")
    rulings.set_voided(first, teacher, voided=True)
    assert summary_of(entry).matches == 1
    assert {each["match"] for each in summary_of(entry).costliest} == {second.pk}
    assert [each.entry.bot.name for each in summaries_above(entry)] == ["rival"]
    rulings.set_voided(first, teacher, voided=False)
    Match.objects.filter(pk=second.pk).update(replay="")
    assert summary_of(entry).matches == 2
    assert {each["match"] for each in summary_of(entry).costliest} == {first.pk}


def test_a_version_that_forfeits_at_once_has_no_losses(season, owner, worker):
    entry = enter(season, owner, worker).entries.get()
    assert "has none" in browser_of(owner).post(REPORT, follow=True).text
    played(season, worker, "mine", games=1, faulty_seat=0)
    assert made(entry).stats.heads_lost is None
    assert "The costliest decisions" not in browser_of(owner).get(REPORT).text


def test_all_counts_are_shown_before_any_analysis(entry, owner, analysed):
    ask_for_report(entry)
    while not analysed:
        making.take_step()
    page = browser_of(owner).get(REPORT)
    assert len(page.context["rivals"]) == 3
    assert "the analysis is still being made" in page.text
    assert page.context["summary"].stats.heads_lost is None


def test_reports_take_half_of_the_schedulers_time_and_outlive_it(entry, analysed, monkeypatch):
    ask_for_report(entry)
    steps = []
    waits = []
    take_step = making.take_step
    monkeypatch.setattr(making, "take_step", lambda: steps.append(0.125) or take_step())
    scheduler = loop.Scheduler(lambda _count: None, clock=lambda: sum(steps + waits))
    scheduler.tick()
    scheduler.tick()
    assert len(steps) == 2
    waits.append(0.2)
    assert not scheduler.is_tick_due
    waits.append(0.05)
    assert scheduler.is_tick_due

    while Report.objects.exclude(stage="ready").exists():
        loop.Scheduler(lambda _count: None, clock=lambda: sum(steps)).tick()
    assert len(analysed) == sum(len(each.sample) for each in Finding.objects.all()) == 12


def test_a_step_that_another_scheduler_took_first_changes_nothing(entry, monkeypatch):
    def overtaken(*arguments):
        monkeypatch.setattr(making, "loss_in", losses.loss_in)
        make_all()
        return losses.loss_in(*arguments)

    monkeypatch.setattr(making, "loss_in", overtaken)
    assert made(entry).stats.analysed_rounds == 4


def test_an_outage_is_waited_out_but_a_lost_replay_is_left_out(season, entry, monkeypatch):
    def unreachable(_file):
        raise StorageError

    ask_for_report(entry)
    with monkeypatch.context() as patch:
        patch.setattr(making, "read_file", unreachable)
        with pytest.raises(StorageError):
            making.take_step()
    assert entry.reports.get().findings.count() == 2
    default_storage.delete(season.matches.earliest("pk").replay.name)
    make_all()
    assert summary_of(entry).matches == 1


def test_replays_that_stay_out_of_reach_cost_neither_the_queue_nor_the_old_report(
    season, entry, worker, monkeypatch
):
    def unreachable(_file):
        raise StorageError

    old = made(entry).report
    played(season, worker, "mine")
    ask_for_report(entry)
    Report.objects.update(asked_at=F("asked_at") - making.PATIENCE)
    monkeypatch.setattr(making, "read_file", unreachable)
    make_all()
    assert list(entry.reports.all()) == [old]
    assert summary_of(entry).matches == 2


def test_one_new_match_does_not_replace_a_report_on_many_pruned_ones(season, entry, worker):
    for _ in range(4):
        played(season, worker, "mine")
    Rating.objects.all().delete()
    assert made(entry).matches == 6
    season.matches.update(replay="")
    played(season, worker, "mine")
    assert made(entry).matches == 6


def test_a_report_that_ends_while_its_page_is_drawn_is_not_missed(entry, owner, monkeypatch):
    def overtaken(entry):
        summary = summary_of(entry)
        make_all()
        return summary

    ask_for_report(entry)
    monkeypatch.setattr(reading, "summary_of", overtaken)
    assert "data-live" in browser_of(owner).get(REPORT).text


def test_it_is_exported_and_erased_with_its_owners_account(entry, owner, outsider):
    heads = made(entry).stats.heads.value
    with export(owner) as file, zipfile.ZipFile(file) as archive:
        [exported] = json.loads(archive.read("account.json"))["reports"]
    assert exported["bot"] == "mine"
    assert exported["heads_per_round"] == heads
    accounts.delete(outsider)
    assert not Report.objects.filter(entry__bot__owner=outsider).exists()
    page = browser_of(owner).get(REPORT).text
    assert "Deleted bot" in page
    assert ">rival<" not in page
    assert "/rival/" not in page


def test_a_past_seasons_report_is_asked_for_by_its_number(season, entry, teacher, owner):
    lifecycle.archive_season(season, teacher)
    lifecycle.start_next_season(season, teacher, season.terms, keep_bots=True)
    browser = browser_of(owner)
    assert browser.post(f"{REPORT}?season=1").url == f"{REPORT}?season=1"
    make_all()
    assert "By cause" in browser.get(f"{REPORT}?season=1").text
    assert "By cause" not in browser.get(REPORT).text


def test_old_reports_are_pruned(entry, settings):
    made(entry)
    entry.reports.update(asked_at=F("asked_at") - timedelta(days=settings.KEEP_DAYS + 1))
    pruning.prune()
    assert summary_of(entry) is None
    assert len(summaries_above(entry)) == 3


def test_a_deleted_leagues_reports_are_not_made(season, entry, teacher):
    ask_for_report(entry)
    league_deletion.delete_league(season.league, teacher, "club")
    assert not making.take_step()
    League.objects.update(deleted_at=timezone.now() - league_deletion.GRACE)
    while league_deletion.clear_deleted_leagues():
        pass
    assert not Finding.objects.exists()
