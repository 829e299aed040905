"""A ladder's field as the matchmaker needs it.

It is read before every match, so it is read as bare rows: whole models cost ten times as much.
"""

from collections import Counter
from typing import NamedTuple

from django.utils import timezone

from bullring_referee import ranking
from bullring_site.bots.models import (
    HOUSE_PREFIX,
    entrant_id_of,
    fills_spare_seats,
    house_needs_of,
    needs_of,
)
from bullring_site.jobs.models import Job, Worker
from bullring_site.leagues.memberships import entrant_ids_in
from bullring_site.leagues.models import Season
from bullring_site.matches.models import Seat

_RATING_COLUMNS = {
    "rating": "rating__rating",
    "low": "rating__low",
    "high": "rating__high",
    "best_rank": "rating__best_rank",
    "worst_rank": "rating__worst_rank",
    "matches": "rating__matches",
    "games": "rating__clean_games",
    "forfeits": "rating__forfeits",
    "provisional": "rating__provisional",
    "group": "rating__group",
}
"""These are the fields of `ranking.Rating`, each with its way from an entry."""


class Field(NamedTuple):
    contenders: dict[int, ranking.Contender]
    """These are keyed by entry id, which stands for the version."""
    entrant_ids: dict[int, int | None]
    house_ids: list[int]
    filler_ids: list[int]


def read_field(season: Season, worker: Worker, open_jobs: list[Job]) -> Field:
    """Read the active entries that the worker can run. Those in `open_jobs` count as pending."""
    seats = Seat.including_hidden.filter(match__in=[job.match_id for job in open_jobs])
    pending = Counter(entry for _match, entry in set(seats.values_list("match", "entry")))
    entrant_ids = entrant_ids_in(season.league_id)
    now = timezone.now()
    field = Field({}, {}, [], [])
    for row in season.entries.filter(is_active=True).values(
        "pk",
        "matches",
        "idle_since",
        "bot__name",
        "bot__owner",
        "bot__is_baseline",
        "version__runtime",
        "version__protocol",
        *_RATING_COLUMNS.values(),
    ):
        pk = row["pk"]
        name = row["bot__name"]
        is_house = name.startswith(HOUSE_PREFIX)
        needs = needs_of(row["version__runtime"], row["version__protocol"]) + house_needs_of(name)
        if not worker.can_run(needs, has_uploads=not is_house):
            continue
        fitted = {figure: row[column] for figure, column in _RATING_COLUMNS.items()}
        field.entrant_ids[pk] = entrant_id_of(
            row["bot__owner"], entrant_ids, is_baseline=row["bot__is_baseline"]
        )
        field.contenders[pk] = ranking.Contender(
            version=pk,
            owner=field.entrant_ids[pk],
            rating=None if fitted["rating"] is None else ranking.Rating(version=pk, **fitted),
            matches=row["matches"],
            pending=pending[pk],
            idle_seconds=(now - row["idle_since"]).total_seconds(),
        )
        if is_house:
            field.house_ids.append(pk)
        if fills_spare_seats(name):
            field.filler_ids.append(pk)
    return field
