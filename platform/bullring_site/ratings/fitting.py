"""From a season's tallies to its stored ratings."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import QuerySet, Sum

from bullring_site import ranking
from bullring_site.bots.house import ORIGIN
from bullring_site.leagues.models import Season
from bullring_site.matches.models import Seat
from bullring_site.ratings.models import Rating

_SUMMED = ("places", "heads", "wins", "faulted_games", "decisions", "seconds")


def refit(season: Season) -> None:
    """Replace the season's ratings, unless a fit of later results has been stored meanwhile."""
    # Read first: a result that arrives during the fit then leaves the season wanting another.
    season.refresh_from_db(fields=["revision"])
    ratings = _fit(season)
    with transaction.atomic():
        outdated = Season.objects.filter(pk=season.pk, fitted_revision__lt=season.revision)
        if outdated.update(fitted_revision=season.revision):
            Rating.objects.filter(entry__season=season).delete()
            Rating.objects.bulk_create(ratings)


def as_fitted(stored: Rating) -> ranking.Rating:
    return ranking.Rating(
        version=stored.entry_id,
        rating=stored.rating,
        low=stored.low,
        high=stored.high,
        best_rank=stored.best_rank,
        worst_rank=stored.worst_rank,
        matches=stored.matches,
        games=stored.clean_games,
        forfeits=stored.forfeits,
        provisional=stored.provisional,
        group=stored.group,
    )


def _fit(season: Season) -> list[Rating]:
    """Within a season an entry stands for its version, so `ranking` is given entries' ids."""
    seats = Seat.objects.filter(match__season=season, match__finished_at__isnull=False)
    rows = seats.values_list("match", "entry", "match__clean_games", "beaten", "forfeits")
    field = dict(season.entries.filter(is_active=True).values_list("bot__name", "pk"))
    fitted = ranking.fit(ranking.Tallies.from_rows(rows), field.values(), field.get(ORIGIN))
    sums = _sums(seats)
    return [_to_store(rating, sums[entry]) for entry, rating in fitted.items()]


def _sums(seats: QuerySet[Seat]) -> dict[int, Mapping[str, Any]]:
    rows = seats.values("entry").annotate(
        all_games=Sum("match__games"),
        all_rounds=Sum("match__rounds"),
        **{f"all_{name}": Sum(name) for name in _SUMMED},
    )
    return {row["entry"]: row for row in rows}


def _to_store(fitted: ranking.Rating, sums: Mapping[str, Any]) -> Rating:
    games, decisions = sums["all_games"], sums["all_decisions"]
    return Rating(
        entry_id=fitted.version,
        rating=fitted.rating,
        low=fitted.low,
        high=fitted.high,
        best_rank=fitted.best_rank,
        worst_rank=fitted.worst_rank,
        matches=fitted.matches,
        clean_games=fitted.games,
        forfeits=fitted.forfeits,
        provisional=fitted.provisional,
        group=fitted.group,
        mean_place=sums["all_places"] / games,
        heads_per_round=sums["all_heads"] / sums["all_rounds"],
        win_share=sums["all_wins"] / games,
        fault_rate=sums["all_faulted_games"] / games,
        decision_seconds=sums["all_seconds"] / decisions if decisions else None,
        game_seconds=sums["all_seconds"] / games,
    )
