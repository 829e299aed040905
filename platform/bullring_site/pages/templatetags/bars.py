"""This tag shows on a bot's page which of the season's bars it beats."""

from typing import Any

from django import template

from bullring_site.bots.models import Bot
from bullring_site.classroom.marking import bars_of, marking_of
from bullring_site.classroom.results import beats_bar
from bullring_site.leagues.access import Visitor, finals_for
from bullring_site.leagues.models import Season
from bullring_site.ratings.standings import entries_with_yardsticks

register = template.Library()


@register.inclusion_tag("classroom/bars_passed.html")
def bars_passed(season: Season, bot: Bot, visitor: Visitor) -> dict[str, Any]:
    """Show which bars the bot beats.

    The finals decide once they are finished and the visitor may see them, and the ladder before
    that.
    """
    bars = [bar for bar in bars_of(marking_of(season)) if not bar.is_secret]
    if not bars or bot.is_yardstick:
        return {}
    finals = finals_for(season, visitor)
    competition = finals if finals and finals.finished_at else season
    entries = entries_with_yardsticks(competition).filter(bot__in=[bot, *bars])
    ratings = {each.bot_id: getattr(each, "rating", None) for each in entries}
    if bot.disqualified_at and bot.pk not in ratings:
        return {}
    is_final = competition is finals
    on_call = [bar for bar in bars if bar.plays_on_request and bar.pk not in ratings]
    awaited = [] if is_final else on_call
    verdicts = [
        (bar, beats_bar(ratings.get(bot.pk), ratings.get(bar.pk)))
        for bar in bars
        if bar not in awaited
    ]
    return {"verdicts": verdicts, "awaited": awaited, "is_final": is_final}
