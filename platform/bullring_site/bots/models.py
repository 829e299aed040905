"""These models store bots, their versions, and the entries that put a version in a season."""

from collections.abc import Mapping

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bullring_referee import house
from bullring_referee.bundles.manifest import DEFAULT_RUNTIME, GRPC
from bullring_site.accounts.models import DELETED_PREFIX, User
from bullring_site.leagues.memberships import membership_in
from bullring_site.leagues.models import League, Role, Season, VisibleManager

HOUSE_PREFIX = "house:"
ON_REQUEST = frozenset(HOUSE_PREFIX + name for name in house.ON_REQUEST)
"""These house bots can always be named, but sit on a ladder only if its organiser adds them."""
LATER_HOUSE_BOTS = "house:later"
"""A worker needs this ability to play a house bot that release 0.1.0 did not have."""
MAX_NAME_LENGTH = 32
MAX_MESSAGE_LENGTH = 200


def readable_bot_name(name: str) -> str:
    if name.startswith(DELETED_PREFIX):
        return _("Deleted bot %(number)s") % {"number": name.removeprefix(DELETED_PREFIX)}
    return name


def fills_spare_seats(bot_name: str) -> bool:
    return bot_name.startswith(HOUSE_PREFIX) and bot_name not in ON_REQUEST


def entrant_id_of(
    owner_id: int | None, entrant_ids: Mapping[int, int], *, is_baseline: bool
) -> int | None:
    """Do what `Bot.entrant_id` does, for a caller that has only the bot's columns."""
    if is_baseline or owner_id is None:
        return None
    return entrant_ids.get(owner_id, owner_id)


class Bot(models.Model):
    """A bot is a name in a league, under which its owner uploads versions."""

    league = models.ForeignKey(League, models.CASCADE, related_name="bots")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="bots"
    )
    """A house bot has no owner."""
    is_remote = models.BooleanField(default=False)
    is_baseline = models.BooleanField(default=False)
    """A baseline is a yardstick that an organiser uploaded.

    The limits on entrants do not bind it.
    """
    is_secret = models.BooleanField(default=False)
    """A secret baseline stays off the ladder. Only organisers see it until finals are published."""
    retired_at = models.DateTimeField(null=True)
    disqualified_at = models.DateTimeField(null=True)
    is_voided = models.BooleanField(default=False)
    """This is true if the bot's matches were voided when it was disqualified.

    The `voided_at` of those matches equals the bot's `disqualified_at`.
    """

    class Meta:
        constraints = [models.UniqueConstraint("league", Lower("name"), name="bot_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("bot", args=[self.league.slug, self.name])

    @property
    def shown_name(self) -> str:
        """Pages call the bot this. Addresses, files and the API use `name`."""
        return readable_bot_name(self.name)

    @property
    def is_house(self) -> bool:
        # By name, so that no upload can ever come to run unsandboxed by losing its owner.
        return self.name.startswith(HOUSE_PREFIX)

    @property
    def is_filler(self) -> bool:
        """A filler is a house bot that may take a seat for which no bot was named or drawn."""
        return fills_spare_seats(self.name)

    @property
    def plays_on_request(self) -> bool:
        return self.name in ON_REQUEST

    @property
    def is_yardstick(self) -> bool:
        """A yardstick is a house bot or a baseline, which entrants measure their bots against."""
        return self.is_house or self.is_baseline

    def entrant_id(self, entrant_ids: Mapping[int, int]) -> int | None:
        """Return the id of the bot's entrant, or None for a yardstick.

        Bots with the same entrant id must not share a table. Pass the result of `entrant_ids_in`.
        """
        return entrant_id_of(self.owner_id, entrant_ids, is_baseline=self.is_baseline)

    def may_be_managed_by(self, visitor: User | AnonymousUser) -> bool:
        """Tell whether the visitor may manage the bot, and read its files, logs and notes."""
        if not isinstance(visitor, User):
            return False
        if visitor.is_admin or visitor.pk == self.owner_id:
            return True
        role, teammates = membership_in(visitor, self.league_id)
        return role == Role.ORGANISER or (self.owner_id in teammates and not self.is_baseline)


class Remote(models.Model):
    """This row says where workers dial a remote bot.

    It is kept apart from `Bot`, so that no page loads the token by accident.
    """

    bot = models.OneToOneField(Bot, models.CASCADE, primary_key=True, related_name="remote")
    address = models.CharField(max_length=300)
    token = models.CharField(max_length=200)
    """The token is stored readable, not hashed, because workers must send it."""

    def __str__(self) -> str:
        return self.address


def needs_of(runtime: str, protocol: str) -> list[str]:
    """Return `Version.needs`. A remote bot has no runtime, and gRPC needs no adapter."""
    runtimes = [runtime] if runtime else []
    return runtimes if protocol == GRPC else [*runtimes, adapter_for(protocol)]


def house_needs_of(bot_name: str) -> list[str]:
    """Return what a worker needs for the bot of this name, besides its `Version.needs`."""
    return [LATER_HOUSE_BOTS] if bot_name == f"{HOUSE_PREFIX}minotaur" else []


def adapter_for(protocol: str) -> str:
    """Name the ability to run bots that speak this protocol, as no runtime can be named."""
    return f"protocol:{protocol}"


class Version(models.Model):
    """A version is one set of a bot's files, with the outcome of its check."""

    class State(models.TextChoices):
        CHECKING = "checking", _("Being checked")
        ACCEPTED = "accepted", _("Accepted")
        REJECTED = "rejected", _("Rejected")
        UNCHECKED = "unchecked", _("Could not be checked")
        REMOTE = "remote", _("Remote")
        """A remote bot's only version has this state. It has no files, and is never active."""

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    digest = models.CharField(max_length=64, db_index=True)
    """The digest is the hash of the bundle.

    Uploading the same files again gives the same version.
    """
    bundle = models.FileField(max_length=200)
    runtime = models.CharField(max_length=64, blank=True, default=DEFAULT_RUNTIME)
    protocol = models.CharField(max_length=16, default=GRPC)
    created_at = models.DateTimeField(default=timezone.now)
    uploaded_at = models.DateTimeField()
    """This is when these files were last uploaded to be checked."""
    message = models.CharField(max_length=MAX_MESSAGE_LENGTH, blank=True)
    """The uploader's line about this version is as private as its code."""

    state = models.CharField(max_length=16, choices=State, default=State.CHECKING)
    problem = models.TextField(blank=True)
    log = models.FileField(max_length=200, blank=True)
    decision_seconds = models.FloatField(null=True)
    """This is the mean time that a decision took in the version's check."""
    start_seconds = models.FloatField(null=True)
    """This is how long it took to start in its check."""
    tables_at_once = models.PositiveSmallIntegerField(default=1)
    """A line bot can sit at so many tables together, as its latest check found."""
    checked_memory_mb = models.PositiveIntegerField(null=True)
    """This was the limit on memory in that check."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["bot", "number"], name="version_number"),
            models.UniqueConstraint(fields=["bot", "digest"], name="version_digest"),
        ]

    def __str__(self) -> str:
        return f"{self.bot} v{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("version", args=[self.bot.league.slug, self.bot.name, self.number])

    @property
    def needs(self) -> list[str]:
        """A worker can run the version if it has all of these among its `abilities`."""
        return needs_of(self.runtime, self.protocol)

    def tables_at_once_within(self, memory_mb: int) -> int:
        """Return `tables_at_once`, or fewer if the league has lowered its limit since the check."""
        share = min(1, memory_mb / (self.checked_memory_mb or memory_mb))
        return max(1, int(self.tables_at_once * share))

    @property
    def shown_name(self) -> str:
        return f"{self.bot.shown_name} v{self.number}"

    @property
    def file_name(self) -> str:
        """A download of the version's bundle gets this name."""
        return f"{self.bot.name.replace(':', '-')}-v{self.number}.zip"


class Entry(models.Model):
    """An entry is a version in a season. It is what takes seats and has a rating."""

    class Benched(models.TextChoices):
        """These are the reasons for which a version is taken off the ladder."""

        FAULTS = "faults", _("Benched")
        REVIEW = "review", _("Benched for review")

    season = models.ForeignKey(Season, models.CASCADE, related_name="entries")
    bot = models.ForeignKey(Bot, models.CASCADE, related_name="entries")
    version = models.ForeignKey(Version, models.CASCADE, related_name="entries")
    is_active = models.BooleanField(default=False)
    """The active entry is the bot's version on the leaderboard."""
    chosen_at = models.DateTimeField(null=True)
    """This is when the version was last uploaded or rolled back to.

    Only a bot's latest choice can be active.
    """
    late_at = models.DateTimeField(null=True)
    """This is when the version was last uploaded after the deadline.

    Such an upload counts only if the deadline moves.
    """
    was_entered = models.BooleanField(default=False)
    """This is true if the entry was its bot's submitted one when the season was archived."""
    benched = models.CharField(max_length=16, choices=Benched, blank=True)
    judged_since = models.DateTimeField(default=timezone.now)
    """What went wrong before this time does not count towards benching the entry."""
    matches = models.PositiveIntegerField(default=0)
    """The entry has finished this many rated matches."""
    idle_since = models.DateTimeField(auto_now_add=True)
    """This is when the entry last finished a rated match, or else when it was made."""

    SEASON_LOOKUP = "season"

    objects = VisibleManager["Entry"]()
    including_hidden = models.Manager["Entry"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["season", "version"], name="entry_version"),
            models.UniqueConstraint(
                fields=["season", "bot"], condition=Q(is_active=True), name="entry_active"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.version} in {self.season}"

    @property
    def needs(self) -> list[str]:
        """A worker can seat the entry if it has all of these among its `abilities`."""
        return [*self.version.needs, *house_needs_of(self.bot.name)]
