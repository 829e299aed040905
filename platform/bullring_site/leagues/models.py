"""These models store leagues, their members and teams, and their seasons."""

from dataclasses import dataclass, fields
from typing import Self, TypeVar

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import connection, models, transaction
from django.db.models import Exists, F, OuterRef, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bullring.engine import Rules
from bullring_referee.limits import MEGABYTE, Limits
from bullring_site.leagues.terms import Terms

Row = TypeVar("Row", bound=models.Model)


class League(models.Model):
    class Visibility(models.TextChoices):
        PUBLIC = "public", _("Public")
        UNLISTED = "unlisted", _("Unlisted")
        """Anyone who has an unlisted league's address can read it."""
        PRIVATE = "private", _("Private")
        """A private league seems not to exist, except to its members."""

    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=80)
    created_at = models.DateTimeField(auto_now_add=True)
    visibility = models.CharField(max_length=16, choices=Visibility, default=Visibility.PUBLIC)
    members_only = models.BooleanField(default=False)
    """If this is true, entering takes a join code, a roster or an organiser.

    A private league always takes one of those.
    """
    is_paused = models.BooleanField(default=False)
    """A paused league still has its uploads checked, but none of its games start."""
    excluded_house_bots = models.JSONField(default=list)
    """The house bots with these names are kept off the ladder, on which they usually sit."""
    added_house_bots = models.JSONField(default=list)
    """The house bots with these names sit on the ladder, though they play only on request."""
    deleted_at = models.DateTimeField(null=True)
    """A deleted league is out of everybody's reach, and waits for its rows to be cleared away."""

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("league", args=[self.slug])

    def lock(self) -> None:
        """Keep others from changing the league's members until this transaction ends.

        Take this lock before a season's.
        """
        League.objects.select_for_update(no_key=True).values("pk").get(pk=self.pk)


class Role(models.TextChoices):
    ORGANISER = "organiser", _("Organiser")
    CONTESTANT = "contestant", _("Contestant")
    SPECTATOR = "spectator", _("Spectator")


class Team(models.Model):
    """A team's members share their bots, and count as one entrant."""

    league = models.ForeignKey(League, models.CASCADE, related_name="teams")
    name = models.CharField(max_length=80)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "name"], name="team_name")]

    def __str__(self) -> str:
        return self.name


class Member(models.Model):
    league = models.ForeignKey(League, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role, default=Role.CONTESTANT)
    team = models.ForeignKey(Team, models.SET_NULL, null=True, related_name="members")
    full_name = models.CharField(max_length=150, blank=True)
    """The full name, student id and email come from the roster. Only organisers see them."""
    student_id = models.CharField(max_length=64, blank=True)
    email = models.EmailField(blank=True)
    """The email says only where to send an invitation, not who holds the account."""
    is_from_roster = models.BooleanField(default=False)
    """This is true if importing this league's roster created the account."""
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "user"], name="member_user")]

    def __str__(self) -> str:
        return f"{self.user} in {self.league}"


class JoinCode(models.Model):
    """A join code admits whoever types it to a league, in one role.

    It is stored readable, not hashed, since organisers show it to a room again and again.
    """

    league = models.ForeignKey(League, models.CASCADE, related_name="codes")
    role = models.CharField(max_length=16, choices=Role)
    code = models.CharField(max_length=16, unique=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "role"], name="code_role")]

    def __str__(self) -> str:
        return f"code for {self.league}"

    def get_absolute_url(self) -> str:
        return reverse("join_with", args=[self.code])


class RankBy(models.TextChoices):
    """These are the measures by which finals can be ranked."""

    RATING = "rating", _("Rating")
    MEAN_PLACE = "mean_place", _("Mean place")


@dataclass(frozen=True)
class HeldLock:
    """This object records that a transaction has locked a season.

    It waits among the transaction's callbacks, which Django drops just when the database frees
    the lock: at a commit, or at a rollback to before the lock was taken.
    """

    season_id: int

    def __call__(self) -> None:
        pass


class SeasonQuerySet(models.QuerySet["Season"]):
    def current(self) -> Self:
        """Keep only each league's latest ladder. Finals are never the current season."""
        later = Season.including_hidden.filter(
            league=OuterRef("league"), number__gt=OuterRef("number")
        )
        return self.ladders().filter(~Exists(later)).select_related("league")

    def ladders(self) -> Self:
        return self.filter(kind=Season.Kind.LADDER)

    def unfitted(self) -> Self:
        """Keep the seasons whose ratings are out of date. Those of an archived one never are."""
        return self.filter(revision__gt=F("fitted_revision"), archived_at=None, is_cancelled=False)

    def finals(self) -> Self:
        return self.filter(kind=Season.Kind.FINALS)


class VisibleManager(models.Manager[Row]):
    """This manager leaves out cups and hidden finals. It is the default of all that they hold.

    Such a model names the way to its season in `SEASON_LOOKUP`, and has a second manager,
    `including_hidden`. Nothing is left out of `season.matches` or `match.seats`, since whoever
    holds that season or match has been allowed it already.
    """

    def get_queryset(self) -> models.QuerySet[Row]:
        rows = super().get_queryset()
        # Django sets `instance` on the manager of a relation, to the row that it starts from.
        if hasattr(getattr(self, "instance", None), "SEASON_LOOKUP"):
            return rows
        hidden = Season.including_hidden.exclude(kind=Season.Kind.LADDER).filter(published_at=None)
        return rows.exclude(**{f"{vars(self.model)['SEASON_LOOKUP']}__in": hidden})


VisibleSeasons = VisibleManager.from_queryset(SeasonQuerySet)


class Season(models.Model):
    """A season is one competition of a league, with entries, matches and ratings of its own.

    A numbered season is a ladder. Its finals are a second row with the same number, so that they
    start from no results. Each of its cups has such a row too, which is never published. The row
    is also the lock for changes to what belongs to it.
    """

    class Kind(models.TextChoices):
        LADDER = "ladder"
        FINALS = "finals"
        CUP = "cup"

    SEASON_LOOKUP = "pk"

    league = models.ForeignKey(League, models.CASCADE, related_name="seasons")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.LADDER)
    deadline = models.DateTimeField(null=True)
    archived_at = models.DateTimeField(null=True)

    # Only for finals.
    finals_of = models.OneToOneField("self", models.CASCADE, null=True, related_name="finals")
    """Finals point here to the ladder that they decide."""
    rank_by = models.CharField(max_length=16, choices=RankBy, default=RankBy.RATING)
    games_each = models.PositiveIntegerField(null=True)
    """Finals are planned to give each entry this many games."""
    finished_at = models.DateTimeField(null=True)
    """Finals are finished once the last of their matches has been played and fitted."""
    published_at = models.DateTimeField(null=True)
    """Until finals are published, only organisers can tell that they exist."""
    is_cancelled = models.BooleanField(default=False)
    """Cancelled finals are neither shown nor played, while their rows are deleted in batches."""

    # The season's terms, which `Terms` describes.
    seats = models.PositiveSmallIntegerField()
    target = models.PositiveSmallIntegerField(null=True)
    rounds = models.PositiveSmallIntegerField(null=True)
    deck = models.CharField(max_length=16)
    automatic_rows = models.BooleanField()
    lenient = models.BooleanField()
    decision_seconds = models.FloatField()
    start_seconds = models.FloatField()
    memory_mb = models.PositiveIntegerField()
    upload_mb = models.PositiveIntegerField()
    uploads_a_day = models.PositiveSmallIntegerField(default=Terms.uploads_a_day)
    bots_an_entrant = models.PositiveSmallIntegerField(default=Terms.bots_an_entrant)
    runtimes = models.JSONField(default=list)
    allows_remote_bots = models.BooleanField(default=Terms.allows_remote_bots)
    comparisons_a_day = models.PositiveSmallIntegerField(default=Terms.comparisons_a_day)
    unrated_matches_a_day = models.PositiveSmallIntegerField(default=Terms.unrated_matches_a_day)
    runs_a_day = models.PositiveSmallIntegerField(default=Terms.runs_a_day)
    offers_lessons = models.BooleanField(default=Terms.offers_lessons)

    revision = models.PositiveBigIntegerField(default=0)
    """The revision goes up whenever the season's results or its active entries change."""
    fitted_revision = models.PositiveBigIntegerField(default=0)
    """The stored ratings are of this revision. A season whose `revision` is higher needs a fit."""

    line_up_effect = models.FloatField(null=True)
    """The latest fit's measure of how much a line-up matters. It is None before the first."""

    objects = VisibleSeasons()
    including_hidden = SeasonQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["league", "number"], condition=Q(kind="ladder"), name="season_number"
            ),
            models.CheckConstraint(
                condition=Q(kind__in=["ladder", "cup"], finals_of__isnull=True)
                | Q(kind="finals", finals_of__isnull=False),
                name="only_finals_have_a_ladder",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.league}, season {self.number}"

    def get_absolute_url(self) -> str:
        page = "finals" if self.is_finals else "season"
        return reverse(page, args=[self.league.slug, self.number])

    @property
    def is_finals(self) -> bool:
        return self.kind == self.Kind.FINALS

    @property
    def is_cup(self) -> bool:
        return self.kind == self.Kind.CUP

    @property
    def is_frozen(self) -> bool:
        """A season is frozen once its deadline has passed."""
        return self.deadline is not None and self.deadline <= timezone.now()

    @property
    def is_hidden(self) -> bool:
        """Finals are hidden until they are published. A cup's row always is, and a ladder never."""
        return self.kind != self.Kind.LADDER and self.published_at is None

    @property
    def is_on_record(self) -> bool:
        """Finals are on record once finished and published. Only a correction then moves them."""
        return self.finished_at is not None and self.published_at is not None

    @property
    def terms(self) -> Terms:
        return Terms(**{term.name: getattr(self, term.name) for term in fields(Terms)})

    @property
    def rules(self) -> Rules:
        return self.terms.rules

    @property
    def limits(self) -> Limits:
        return self.terms.limits

    @property
    def upload_bytes(self) -> int:
        return self.upload_mb * MEGABYTE

    def find_finals(self) -> "Season | None":
        """Return the season's finals, whether or not they are published."""
        seasons = self.league.seasons(manager="including_hidden")
        return seasons.filter(finals_of=self, is_cancelled=False).first()

    def lock(self) -> None:
        """Keep others from changing the season until this transaction ends.

        On SQLite every transaction has the only write lock already, so a forgotten call would
        go unnoticed there but for `require_lock`.
        """
        Season.including_hidden.select_for_update(no_key=True).values("pk").get(pk=self.pk)
        transaction.on_commit(HeldLock(self.pk))

    def require_lock(self) -> None:
        """Raise RuntimeError unless this transaction has called `lock` on the season."""
        callbacks = [registered[1] for registered in connection.run_on_commit]
        if HeldLock(self.pk) not in callbacks:
            raise RuntimeError(f"Season {self.pk} is not locked. Call lock() in a transaction.")

    def lock_unless_archived(self) -> None:
        """Lock the season and read its dates afresh. Raises ValidationError if it is archived."""
        self.lock()
        self.refresh_from_db(fields=["deadline", "archived_at"])
        self.check_not_archived()

    def check_not_archived(self) -> None:
        if self.archived_at:
            raise ValidationError(_("This season is archived, so nothing in it can change."))

    def mark_changed(self) -> None:
        """Ask for a new fit. Its UPDATE locks the season's row, so it needs no call to `lock`."""
        Season.including_hidden.filter(pk=self.pk).update(revision=F("revision") + 1)
