"""Reads and sets a season's marking: the bars to beat, and the two bots that set the marks."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from bullring_site.accounts.models import User
from bullring_site.bots.house import addable_house_bots
from bullring_site.bots.models import HOUSE_PREFIX, Bot
from bullring_site.classroom.models import Marking, Record
from bullring_site.desk.log import describe_values, log_action
from bullring_site.desk.models import Action
from bullring_site.leagues.models import Season

MAX_MARK = 1000


def yardsticks(season: Season) -> QuerySet[Bot]:
    """Return the league's baselines, and then the house bots on the ladder or on call."""
    seated = season.entries.filter(is_active=True).values("bot")
    is_seated = Q(name__startswith=HOUSE_PREFIX, pk__in=seated)
    is_yardstick = Q(is_baseline=True) | is_seated | Q(name__in=addable_house_bots())
    return season.league.bots.filter(is_yardstick).order_by("-is_baseline", "pk")


def marking_of(season: Season) -> Marking:
    """Return the season's marking, or an unsaved, empty one if none was chosen."""
    marking = Marking.objects.filter(season=season).select_related("low_bot", "high_bot").first()
    marking = marking or Marking()
    marking.season = season
    return marking


def bars_of(marking: Marking) -> list[Bot]:
    return list(marking.bars.order_by("pk")) if marking.pk else []


def marking_bot_ids(season: Season) -> set[int]:
    """Return the ids of the season's bars and of the two bots that set its marks."""
    marking = marking_of(season)
    return {bot.pk for bot in (*bars_of(marking), marking.low_bot, marking.high_bot) if bot}


def values_of(marking: Marking, bars: Sequence[Bot]) -> dict[str, Any]:
    """Return the values from which `marking_from` would make this marking."""
    return {
        "bars": [bot.name for bot in bars],
        "low_bot": marking.low_bot.name if marking.low_bot else None,
        "low_mark": marking.low_mark,
        "high_bot": marking.high_bot.name if marking.high_bot else None,
        "high_mark": marking.high_mark,
    }


@transaction.atomic
def set_marking(season: Season, actor: User, **values: Any) -> Marking:
    """Replace the marking of a season that has no record yet. Raises ValidationError."""
    season.lock_unless_archived()
    if Record.objects.filter(season=season).exists():
        raise ValidationError(_("The results are published, so that would be a correction."))
    check_marking(season, **values)
    marking, bars = marking_from(season, values)
    store_marking(marking, bars)
    log_marking(actor, marking, bars)
    return marking


def check_marking(
    season: Season,
    *,
    bars: Sequence[str],
    low_bot: str | None,
    low_mark: float,
    high_bot: str | None,
    high_mark: float,
) -> None:
    """Raise ValidationError unless the season can have this marking.

    Each bot is given by its name, and must be a baseline or a house bot.
    """
    names = {bot.name for bot in yardsticks(season)}
    for name in filter(None, (*bars, low_bot, high_bot)):
        if name not in names:
            problem = _("“%(name)s” is neither a baseline nor a house bot on the ladder.")
            raise ValidationError(problem % {"name": name})
    if bool(low_bot) != bool(high_bot) or (low_bot and low_bot == high_bot):
        raise ValidationError({"high_bot": _("Marks need two different bots, or none.")})
    if not 0 <= low_mark < high_mark <= MAX_MARK:
        problem = _("The marks must rise, within 0 to %(limit)d.") % {"limit": MAX_MARK}
        raise ValidationError({"high_mark": problem})


def marking_from(season: Season, values: Mapping[str, Any]) -> tuple[Marking, list[Bot]]:
    """Return the season's marking, unsaved, with values that `check_marking` has passed."""
    names = filter(None, [*values["bars"], values["low_bot"], values["high_bot"]])
    bots = {bot.name: bot for bot in season.league.bots.filter(name__in=list(names)).order_by("pk")}
    marking = marking_of(season)
    marking.low_bot = bots.get(values["low_bot"])
    marking.high_bot = bots.get(values["high_bot"])
    marking.low_mark = values["low_mark"]
    marking.high_mark = values["high_mark"]
    return marking, [bot for name, bot in bots.items() if name in values["bars"]]


def store_marking(marking: Marking, bars: Sequence[Bot]) -> None:
    marking.season.require_lock()
    marking.save()
    marking.bars.set(bars)


def log_marking(actor: User, marking: Marking, bars: Sequence[Bot]) -> None:
    logged: dict[str, object] = {"bars": " ".join(bot.name for bot in bars) or None}
    if marking.low_bot and marking.high_bot:
        logged[marking.low_bot.name] = marking.low_mark
        logged[marking.high_bot.name] = marking.high_mark
    season = marking.season
    log_action(season.league, actor, Action.MARKING_CHANGED, season, describe_values(logged))


def copy_marking(season: Season, following: Season) -> None:
    """Give the following season the same bars and marks as this one."""
    marking = marking_of(season)
    bars = bars_of(marking)
    marking.pk = None
    marking.season = following
    marking.save(force_insert=True)
    marking.bars.set(bars)
