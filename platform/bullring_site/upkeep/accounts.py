"""Deletes a person's account."""

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from bullring_site.accounts.models import DELETED_PREFIX, User
from bullring_site.bots import versions
from bullring_site.bots.models import Bot, Remote, Version
from bullring_site.classroom.models import Participant, RecordedEntry
from bullring_site.common.files import delete_on_commit
from bullring_site.desk.models import Event
from bullring_site.drafts.models import Draft
from bullring_site.jobs import states as job_states
from bullring_site.jobs.models import Job
from bullring_site.jobs.run_jobs import stop_runs
from bullring_site.leagues.models import League, Season
from bullring_site.lessons.models import LessonWin
from bullring_site.matches.models import Comparison, Match, Seat
from bullring_site.reports.models import Report
from bullring_site.roster import members
from bullring_site.roster.models import PasswordCode
from bullring_site.seasons import corrections, rulings, seating
from bullring_site.upkeep.runs import delete_runs


def delete(user: User) -> None:
    """Erase an account's personal data and the code that was its alone, or raise ValidationError.

    Its teams keep their bots. The results of its other bots stay, without names, because others'
    ratings rest on them.
    """
    seasons = list(Season.objects.current().filter(league__in=user.bots.values("league")))
    _erase_account(user)
    delete_runs(user.runs.all())
    for season in seasons:
        seating.seat_all(season)


@transaction.atomic
def _erase_account(user: User) -> None:
    admins = User.objects.filter(is_superuser=True, is_active=True).exclude(pk=user.pk)
    if user.is_admin and not admins.exists():
        raise ValidationError(_("The site needs an admin. Make somebody else one first."))
    league_ids = {
        *user.memberships.values_list("league", flat=True),
        *user.bots.values_list("league", flat=True),
    }
    nameless = f"{DELETED_PREFIX}{user.pk}"
    for league in League.objects.filter(pk__in=league_ids).order_by("pk"):
        _leave_league(league, user)
    for bot in user.bots.filter(is_baseline=False):
        if not _leave_to_former_team(bot):
            _erase_bot(bot)
    RecordedEntry.objects.filter(owner=user).update(owner=None)
    corrections.rename_in_log(user.username, nameless)
    Event.objects.filter(subject=user.username, action__regex="member|password").update(
        subject=nameless
    )
    for model in EmailAddress, SocialAccount, PasswordCode, Participant, LessonWin:
        model.objects.filter(user=user).delete()
    user.tokens.all().delete()
    user.drafts.all().delete()
    Draft.objects.filter(saved_by=user).update(saved_by=None)
    blank = User(pk=user.pk, username=nameless, is_active=False, deleted_at=timezone.now())
    blank.set_unusable_password()
    blank.save()


def _leave_league(league: League, user: User) -> None:
    """End the user's membership, retire the bots that were theirs alone, and cancel their jobs."""
    league.lock()
    if member := league.members.filter(user=user).first():
        if league.members.count() > 1:
            members.check_is_not_last_organiser(member)
        members.leave_bots_to_team(member)
        member.delete()
        members.drop_empty_teams(league)
    members.retire_bots(league, user)
    own_bots = user.bots.filter(league=league, is_baseline=False)
    season = Season.objects.current().get(league=league)
    # The refusal is the same whether or not there are finals, which may be hidden.
    if (
        season.is_frozen
        and not season.archived_at
        and own_bots.exists()
        and not _has_final_result(season)
    ):
        problem = _("“%(league)s” is frozen with a bot of yours. Try again once it has a result.")
        raise ValidationError(problem % {"league": league.name})
    for competition in Season.including_hidden.filter(league=league, archived_at=None).order_by(
        "pk"
    ):
        competition.lock()
        if competition.is_on_record:
            rulings.reseat_without(competition, own_bots)
        match_jobs = competition.jobs.filter(match__seats__bot__in=own_bots)
        job_states.cancel(competition, match_jobs, Match.CancelReason.DELETED)
        job_states.cancel(competition, competition.jobs.filter(version__bot__in=own_bots))
        stop_runs(competition, competition.runs.filter(opponents__version__bot__in=own_bots))
        # Any comparison's batch may have one of its bots for an opponent.
        digests = set(Version.objects.filter(bot__in=own_bots).values_list("digest", flat=True))
        waiting_jobs = competition.jobs.filter(state=Job.State.WAITING).select_related("batch")
        job_ids = [
            job.pk for job in waiting_jobs if job.batch and digests & set(job.batch.opponents)
        ]
        job_states.cancel_waiting_batches(competition, competition.jobs.filter(pk__in=job_ids))


def _has_final_result(season: Season) -> bool:
    finals = season.find_finals()
    return bool(finals and finals.is_on_record)


def _leave_to_former_team(bot: Bot) -> bool:
    """Give the bot to one who shares its result in some season's record, and say if anybody does.

    The versions that its owner has uploaded since are erased.
    """
    recorded = RecordedEntry.objects.filter(entry__bot=bot).select_related("record")
    for each in recorded.order_by("-record__season__number"):
        team = Participant.objects.filter(season=each.record_id, entrant=each.entrant or 0)
        if heir := team.exclude(user=bot.owner_id or 0).order_by("user").first():
            later = bot.versions.filter(created_at__gt=each.record.fixed_at)
            _erase_versions(later)
            season = Season.objects.current().get(league=bot.league_id)
            versions.rule_out(season, later)
            Bot.objects.filter(pk=bot.pk).update(owner=heir.user_id)
            return True
    return False


def _erase_versions(erased: QuerySet[Version]) -> None:
    """Delete the versions' code, and all that it printed."""
    seats = Seat.including_hidden.filter(entry__version__in=erased)
    bundles = set(erased.values_list("bundle", flat=True))
    others = Version.objects.filter(bundle__in=bundles).exclude(pk__in=erased)
    delete_on_commit(bundles - set(others.values_list("bundle", flat=True)))
    delete_on_commit(erased.values_list("log", flat=True))
    delete_on_commit(name for row in seats.values_list("log", "notes") for name in row)
    seats.update(log="", notes="", problem="")
    erased.update(bundle="", log="", problem="", message="")
    Comparison.objects.filter(Q(new__in=erased) | Q(old__in=erased)).delete()
    Report.objects.filter(entry__version__in=erased).delete()


def _erase_bot(bot: Bot) -> None:
    """Delete a bot's code, logs and name, and keep its results."""
    _erase_versions(bot.versions.all())
    Remote.objects.filter(bot=bot).update(address="", token="")
    nameless = f"{DELETED_PREFIX}{bot.pk}"
    old_names = [bot.name, *map(str, bot.versions.all())]
    about_bots = bot.league.events.filter(action__regex="bot|qualified|reinstated|version")
    about_bots.filter(subject__in=old_names).update(subject=nameless)
    Bot.objects.filter(pk=bot.pk).update(name=nameless)
