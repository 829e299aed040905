"""Gathers what the site holds about one person into a zip.

It gives away nothing that the site keeps from them: marks, hidden finals, and a cup's secret games.
"""

import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.core.files.storage import default_storage
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F

from bullring_site.accounts.models import User
from bullring_site.analysis.seat_stats import decision_as_json
from bullring_site.bots.models import Entry, Version
from bullring_site.classroom.models import Participant
from bullring_site.desk.models import Event
from bullring_site.matches.models import Comparison, Match, Seat
from bullring_site.matches.recent import with_their_seats
from bullring_site.ratings.models import Rating
from bullring_site.reports.reading import Summary, summary_of
from bullring_site.roster.models import PasswordCode

Row = dict[str, Any]


def export(user: User) -> IO[bytes]:
    """Return a temporary file with the zip. `docs/site.md` lists what is in it."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        facts = _account(user) | _bots(user) | _practice(user) | _reports(user)
        archive.writestr("account.json", _as_json(facts, indent=2))
        _add_versions(archive, user)
        _add_drafts(archive, user)
        _add_matches(archive, user)
        _add_runs(archive, user)
    file.seek(0)
    return file


def _account(user: User) -> Row:
    member_fields = ("role", "full_name", "student_id", "email")
    memberships = user.memberships.values("league__slug", "team__name", "joined_at", *member_fields)
    past_seasons = Participant.objects.filter(user=user).values(
        "season__league__slug", "season__number", "team", *member_fields
    )
    about_user = Event.objects.filter(subject=user.username, action__regex="member|password")
    return {
        "username": user.username,
        "name": user.get_full_name(),
        "is_admin": user.is_admin,
        "may_organise": user.may_organise,
        "joined_at": user.date_joined,
        "signed_in_at": user.last_login,
        "emails": list(EmailAddress.objects.filter(user=user).values("email", "verified")),
        "providers": list(SocialAccount.objects.filter(user=user).values("provider", "extra_data")),
        "tokens": list(user.tokens.values("name", "created_at", "used_at")),
        "password_codes": list(PasswordCode.objects.filter(user=user).values("expires_at")),
        "memberships": list(memberships),
        "past_seasons": list(past_seasons),
        "actions": list(Event.objects.filter(actor=user).values("league__slug", "at", "action")),
        "actions_about_you": list(about_user.values("league__slug", "at", "action", "detail")),
    }


def _bots(user: User) -> Row:
    bots = user.bots.values(
        "league__slug", "name", "remote__address", "retired_at", "disqualified_at"
    )
    versions = Version.objects.filter(bot__owner=user).values(
        "bot__league__slug",
        "bot__name",
        "number",
        "digest",
        "uploaded_at",
        "message",
        "state",
        "problem",
    )
    ratings = Rating.objects.filter(entry__bot__owner=user).values(
        "entry__season__league__slug",
        "entry__season__number",
        "entry__bot__name",
        "entry__version__number",
        "rating",
        "low",
        "high",
        "best_rank",
        "worst_rank",
    )
    return {"bots": list(bots), "versions": list(versions), "ratings": list(ratings)}


def _practice(user: User) -> Row:
    comparisons = Comparison.objects.filter(bot__owner=user).order_by("pk")
    challenges = Match.objects.filter(asked_by=user).order_by("pk")
    return {
        "lessons_won": list(user.lesson_wins.values("league__slug", "lesson", "won_at")),
        "comparisons": [
            _describe_comparison(each)
            for each in comparisons.select_related("bot__league", "new", "old")
        ],
        "challenges": [
            _describe_challenge(each)
            for each in with_their_seats(challenges.select_related("season__league"))
        ],
    }


def _describe_comparison(comparison: Comparison) -> Row:
    return {
        "league": comparison.bot.league.slug,
        "bot": comparison.bot.name,
        "new": comparison.new.number,
        "old": comparison.old.number,
        "created_at": comparison.created_at,
        "state": comparison.state,
        "verdict": comparison.verdict,
        "games": comparison.games,
        "gap": comparison.evidence.gap,
        "interval": comparison.evidence.interval,
        "new_problem": comparison.new_problem,
        "old_problem": comparison.old_problem,
    }


def _describe_challenge(match: Match) -> Row:
    return {
        "league": match.season.league.slug,
        "match": match.pk,
        "bots": [seat.bot.name for seat in match.seats.all()],
        "games": match.games,
        "created_at": match.created_at,
        "finished_at": match.finished_at,
        "cancel_reason": match.cancel_reason,
    }


def _reports(user: User) -> Row:
    entries = Entry.objects.filter(bot__owner=user, reports__isnull=False).distinct()
    summaries = map(summary_of, entries.select_related("season__league", "bot", "version"))
    return {"reports": [_describe_report(summary) for summary in summaries if summary]}


def _describe_report(summary: Summary) -> Row:
    entry = summary.entry
    return {
        "league": entry.season.league.slug,
        "season": entry.season.number,
        "bot": entry.bot.name,
        "version": entry.version.number,
        "asked_at": summary.report.asked_at,
        **summary.stats.as_json(),
        "costliest": [
            {"match": each["match"], **decision_as_json(each)} for each in summary.costliest
        ],
    }


def _add_versions(archive: zipfile.ZipFile, user: User) -> None:
    for version in Version.objects.filter(bot__owner=user).select_related("bot__league"):
        name = f"bots/{version.bot.league.slug}/{version.file_name}"
        _copy(version.bundle.name, archive, name)
        _copy(version.log.name, archive, f"{name.removesuffix('.zip')}-check.log")


def _add_drafts(archive: zipfile.ZipFile, user: User) -> None:
    for draft in user.drafts.select_related("league").order_by("pk").iterator():
        for path, text in sorted(draft.files.items()):
            archive.writestr(f"drafts/{draft.league.slug}/{draft.name}-{draft.pk}/{path}", text)


def _add_matches(archive: zipfile.ZipFile, user: User) -> None:
    """Add a line for each seat that the user's bots took, and what they printed and noted there."""
    stored_names = {}
    with archive.open("matches.jsonl", "w", force_zip64=True) as lines:
        for seat in _seats(user):
            stem = f"matches/{seat['league']}/{seat['match']}-seat-{seat['seat']}"
            for kind, suffix in ("log", ".log"), ("notes", "-notes.jsonl"):
                if stored_name := seat.pop(kind):
                    stored_names[stem + suffix] = stored_name
            lines.write(f"{_as_json(seat)}\n".encode())
    for name, stored_name in stored_names.items():
        _copy(stored_name, archive, name)


def _seats(user: User) -> Iterator[Row]:
    in_revealed_cups = Seat.including_hidden.filter(match__cup_table__revealed_at__isnull=False)
    for seats in Seat.objects.all(), in_revealed_cups:
        own = seats.filter(bot__owner=user, match__finished_at__isnull=False)
        rows = own.order_by("match", "index").values(
            "match",
            "heads",
            "wins",
            "forfeits",
            "faults",
            "problem",
            "log",
            "notes",
            league=F("bot__league__slug"),
            bot_name=F("bot__name"),
            version=F("entry__version__number"),
            seat=F("index") + 1,
            rated=F("match__is_rated"),
            games=F("match__games"),
            finished_at=F("match__finished_at"),
        )
        yield from map(dict, rows.iterator())


def _add_runs(archive: zipfile.ZipFile, user: User) -> None:
    for run in user.runs.select_related("season__league").order_by("pk").iterator():
        stem = f"runs/{run.season.league.slug}/{run.pk}"
        facts = {
            "kind": run.kind,
            "state": run.state,
            "created_at": run.created_at,
            "opponents": run.opponent_names,
            "games": run.games,
            "gap": run.evidence.gap,
            "interval": run.evidence.interval,
            "verdict": run.verdict,
            "error": run.error_fields,
        }
        archive.writestr(f"{stem}.json", _as_json(facts, indent=2))
        _copy(run.bundle.name, archive, f"{stem}.zip")
        _copy(run.replay.name, archive, f"{stem}.replay")
        _copy(run.output.name, archive, f"{stem}-output.json")


def _copy(stored_name: str | None, archive: zipfile.ZipFile, name: str) -> None:
    if not stored_name:
        return
    # Pruning may take a log while the export is being made.
    with (
        suppress(FileNotFoundError),
        default_storage.open(stored_name) as source,
        archive.open(name, "w") as copy,
    ):
        shutil.copyfileobj(source, copy)


def _as_json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=indent)
