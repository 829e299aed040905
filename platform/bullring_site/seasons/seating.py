"""Creates the matches of finals.

The transaction that decides on matches stores only their `Draw` rows, so the decision is whole or
not made. `seat_all` then turns those into matches, and upkeep finishes what a crash left.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import cycle

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from bullring_site.bots import versions
from bullring_site.bots.models import Entry
from bullring_site.leagues.models import Season
from bullring_site.matches.models import Match, Seat
from bullring_site.seasons import batches
from bullring_site.seasons.models import Draw, Rematch

ORIGINAL_ID = Coalesce("rematch__original", "pk")
"""For a rematch this is the id of its original, and for any other match its own."""


def enter(finals: Season, ladder_entries: Sequence[Entry]) -> list[Entry]:
    """Create the finals' entries for the versions of these entries, in the same order."""
    return Entry.including_hidden.bulk_create(
        Entry(
            season=finals,
            bot=each.bot,
            version=each.version,
            chosen_at=each.chosen_at,
            is_active=not each.bot.is_yardstick,
        )
        for each in ladder_entries
    )


def draw_matches(finals: Season, line_ups: list[list[int]], games: int) -> None:
    """Decide on a match for each of these lists of entries' ids."""
    finals.require_lock()
    size = batches.MATCHES_A_BATCH
    Draw.objects.bulk_create(
        Draw(finals=finals, games=games, line_ups=line_ups[start : start + size])
        for start in range(0, len(line_ups), size)
    )


def draw_rematches(finals: Season, voided_ids: list[int]) -> None:
    """Decide on a rematch for each voided match, so that all bots still play equally many games."""
    finals.require_lock()
    if not voided_ids:
        return
    games = finals.matches.get(pk=voided_ids[0]).games
    size = batches.MATCHES_A_BATCH
    Draw.objects.bulk_create(
        Draw(finals=finals, games=games, voided_matches=voided_ids[start : start + size])
        for start in range(0, len(voided_ids), size)
    )
    Season.including_hidden.filter(pk=finals.pk, published_at=None).update(finished_at=None)


def unseated_count(finals: Season) -> int:
    return sum(len(draw.line_ups) + len(draw.voided_matches) for draw in finals.draws.all())


def check_all_seated(finals: Season) -> None:
    if finals.draws.exists():
        raise ValidationError(_("The finals' matches are being seated. Try again in a minute."))


def seat_all(season: Season) -> None:
    """Create all the drawn matches of this ladder's finals. Call it outside a transaction."""
    if finals := season.find_finals():
        batches.in_batches(partial(seat_batch, finals))


@transaction.atomic
def seat_batch(finals: Season) -> bool:
    """Create the matches of the finals' first draw, and return whether another is waiting."""
    try:
        finals.lock()
    except Season.DoesNotExist:
        return False  # The finals were cancelled meanwhile.
    if (draw := finals.draws.order_by("pk").first()) is None:
        return False
    voided = finals.matches.filter(pk__in=draw.voided_matches).order_by("pk")
    original_ids = list(voided.values_list(ORIGINAL_ID, flat=True))
    line_ups = _with_stand_ins(finals, draw.line_ups or _line_ups_of(original_ids))
    bot_ids = dict(finals.entries.values_list("pk", "bot"))
    matches = Match.objects.bulk_create(
        Match(season=finals, games=draw.games) for _line_up in line_ups
    )
    _insert_seats(
        (match.pk, index, entry_id, bot_ids[entry_id])
        for match, line_up in zip(matches, line_ups, strict=True)
        for index, entry_id in enumerate(line_up)
    )
    if original_ids:
        Rematch.objects.bulk_create(
            Rematch(match=match, original_id=original_id)
            for match, original_id in zip(matches, original_ids, strict=True)
        )
    draw.delete()
    return finals.draws.exists()


def _insert_seats(seats: Iterable[tuple[int, int, int, int]]) -> None:
    """Insert seats given as (match, index, entry, bot), with defaults in their other columns.

    `bulk_create` would prepare those defaults anew for each seat, which is most of its cost.
    """
    given = ["match_id", "index", "entry_id", "bot_id"]
    others = [each for each in Seat._meta.fields if each.attname not in ("id", *given)]
    defaults = [each.get_db_prep_save(each.get_default(), connection) for each in others]
    columns = list(map(connection.ops.quote_name, given + [each.attname for each in others]))
    blanks = ", ".join(["%s"] * len(columns))
    statement = f"INSERT INTO {Seat._meta.db_table} ({', '.join(columns)}) VALUES ({blanks})"
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(*seat, *defaults) for seat in seats])


def _line_ups_of(match_ids: list[int]) -> list[list[int]]:
    seats = Seat.including_hidden.filter(match__in=match_ids).order_by("match", "index")
    line_ups = defaultdict(list)
    for match_id, entry_id in seats.values_list("match", "entry"):
        line_ups[match_id].append(entry_id)
    return [line_ups[match_id] for match_id in match_ids]


def _with_stand_ins(finals: Season, line_ups: list[list[int]]) -> list[list[int]]:
    """Fillers take in turn the seats of bots that are disqualified, or have been erased."""
    cannot_play = Q(bot__disqualified_at__isnull=False) | Q(version__bundle="")
    absent_ids = set(finals.entries.filter(cannot_play).values_list("pk", flat=True))
    if absent_ids.isdisjoint(set().union(*line_ups)):
        return line_ups
    fillers = cycle(_filler_entry_ids(finals))
    return [[next(fillers) if pk in absent_ids else pk for pk in line_up] for line_up in line_ups]


def _filler_entry_ids(finals: Season) -> list[int]:
    """Enter the ladder's fillers. One that plays already keeps its version, and its rating."""
    assert finals.finals_of
    on_ladder = versions.submitted_entries(finals.finals_of)
    fillers = [each for each in on_ladder if each.bot.is_filler]
    entered = dict(
        finals.entries.filter(bot__in=[each.bot for each in fillers]).values_list("bot", "pk")
    )
    newcomers = enter(finals, [each for each in fillers if each.bot_id not in entered])
    return [*entered.values(), *(each.pk for each in newcomers)]
