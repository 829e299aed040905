"""A person starts and stops runs of their draft here. A refusal is a ValidationError."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import timedelta
from itertools import cycle

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext as _

from bullring_referee.bundles import Bundle, BundleError, read_upload
from bullring_site.accounts.models import User
from bullring_site.bots.house import ORIGIN
from bullring_site.bots.models import needs_of
from bullring_site.common.files import delete_on_commit, drafts
from bullring_site.entering.practice import why_not_an_opponent
from bullring_site.jobs import run_jobs, runtimes
from bullring_site.jobs.leases import SEED_BYTES
from bullring_site.jobs.models import RUNS
from bullring_site.jobs.workers import current_fleet
from bullring_site.leagues.memberships import users_of_entrant
from bullring_site.leagues.models import Season
from bullring_site.matches.sizing import house_game_seconds
from bullring_site.roster import members
from bullring_site.runs import results
from bullring_site.runs.comparing import other_seats
from bullring_site.runs.errors import error_in_files
from bullring_site.runs.models import OPEN_RUN_STATES, Opponent, Run
from bullring_site.runs.opponents import Offer, house_offers, opponents_on_offer

COMPARISON_COST = 10
"""A comparison counts as this many runs towards the league's limit."""
KEPT_GAMES = 20
"""Only a person's latest runs in a season keep their games."""
_USUAL_SECONDS = 0.3
_LONGEST_FORETOLD_SECONDS = 3.0

Files = Mapping[str, bytes]


def start_game(
    season: Season,
    user: User,
    files: Files,
    opponents: Sequence[str] = (),
    *,
    same_deal_as: Run | None = None,
) -> Run:
    """Queue one game of the files against the named bots, who take the seats left in turn.

    A game that is dealt again has the earlier one's opponents, unless others are named.
    Raises PermissionDenied too.
    """
    run = Run(season=season, user=user, kind=Run.Kind.GAME)
    if same_deal_as:
        run.seed = same_deal_as.seed
        opponents = opponents or same_deal_as.opponent_names
    line_up = _line_up(season, user, opponents or [ORIGIN])
    is_against_house = all(offer.is_house for offer in line_up)
    # Against a rival, one could learn its hand and then look for what makes it lose.
    if same_deal_as and not (same_deal_as.may_be_dealt_again and is_against_house):
        raise ValidationError(_("Only a game against house bots can be dealt again."))
    if is_against_house and run.seed is None:
        run.seed = secrets.token_bytes(SEED_BYTES)
    return _start(run, files, line_up)


def start_comparison(season: Season, user: User, files: Files, opponent: str) -> Run:
    """Play the files against the named bot until there is a verdict.

    Raises PermissionDenied too.
    """
    run = Run(season=season, user=user, kind=Run.Kind.COMPARISON)
    run.next_games = results.FIRST_GAMES
    return _start(run, files, _line_up(season, user, other_seats(opponent, season.seats)))


@transaction.atomic
def stop_run(run: Run) -> None:
    """Stop the run, which keeps its evidence. Do nothing if it has ended already."""
    run.season.lock()
    run_jobs.stop_runs(run.season, Run.objects.filter(pk=run.pk))
    run.refresh_from_db()


def why_waiting(run: Run) -> str:
    """Return what holds up an open run, or an empty string if it is only waiting its turn."""
    if not run.is_open:
        return ""
    return _why_paused(run.season) or _why_no_worker(run)


def seconds_not_worth_asking(run: Run) -> float:
    """Return how long a game is likely to wait at least, going by the games ahead of it.

    A class that kept asking would take CPU from the games that it is waiting for.
    """
    if run.kind != Run.Kind.GAME or run.state != Run.State.WAITING:
        return 0
    ahead = run.season.runs.filter(kind=run.kind, state=run.state, pk__lt=run.pk).count()
    return min(ahead * _USUAL_SECONDS / 2, _LONGEST_FORETOLD_SECONDS)


def _start(run: Run, files: Files, line_up: Sequence[Offer]) -> Run:
    season = run.season
    cost = COMPARISON_COST if run.kind == Run.Kind.COMPARISON else 1
    # Once before the files are stored, and again when nothing can change meanwhile.
    _check_may_run(season, run.user, cost)
    bundle, refusal = _read_files(files, season)
    run.is_against_house = all(offer.is_house for offer in line_up)
    with drafts() as written:
        if bundle:
            _describe_code(run, bundle, files, line_up)
            run.bundle = written.save(f"runs/code/{bundle.digest}.zip", bundle.to_zip())
        with transaction.atomic():
            season.lock_unless_archived()
            _check_may_run(season, run.user, cost)
            opponents = _opponents(run, line_up)
            expected_seconds = max(_make_way_for(run), _house_bots_seconds(run, opponents))
            run.save()
            Opponent.objects.bulk_create(opponents)
            if bundle:
                run_jobs.queue_run(run, expected_seconds)
            else:
                results.refuse_files(run, error_in_files(refusal, list(files)))
    return run


def _read_files(files: Files, season: Season) -> tuple[Bundle | None, str]:
    """Read the files as an upload would be read. Return the bundle, or why there is none."""
    try:
        bundle = read_upload("The draft", Bundle(files).to_zip(), season.upload_bytes)
    except BundleError as error:
        return None, str(error)
    problem = runtimes.why_not_taken(season, bundle.manifest.runtime)
    return (None, problem) if problem else (bundle, "")


def _describe_code(run: Run, bundle: Bundle, files: Files, line_up: Sequence[Offer]) -> None:
    own_needs = needs_of(bundle.manifest.runtime, bundle.manifest.protocol)
    run.needs = sorted({*own_needs, *(need for offer in line_up for need in offer.needs)})
    run.digest = bundle.digest
    run.paths = list(files)
    if problem := _why_no_worker(run):
        raise ValidationError(problem)


def _make_way_for(run: Run) -> float:
    """Stop the person's earlier run of this kind, and tidy the older. Return the likely time."""
    earlier = run.season.runs.filter(user=run.user).order_by("-pk")
    run_jobs.stop_runs(run.season, earlier.filter(kind=run.kind))
    run_jobs.delete_spent_code(earlier)
    with_games = earlier.exclude(replay="").exclude(state__in=OPEN_RUN_STATES)
    kept = KEPT_GAMES - (run.kind == Run.Kind.GAME)
    if old := list(with_games.values_list("pk", "replay", "output")[kept:]):
        Run.objects.filter(pk__in=[pk for pk, *_files in old]).update(replay="", output="")
        delete_on_commit(name for _pk, *names in old for name in names)
    timed_games = earlier.filter(kind=Run.Kind.GAME, games=1).values_list("seconds", flat=True)
    return max(_USUAL_SECONDS, timed_games.first() or 0)


def _house_bots_seconds(run: Run, opponents: Sequence[Opponent]) -> float:
    """Return how long the house bots think in the run's first job."""
    names = [each.house_name for each in opponents if each.house_name]
    return run.next_games * sum(house_game_seconds(run.season, name) for name in names)


def _opponents(run: Run, line_up: Sequence[Offer]) -> list[Opponent]:
    return [
        Opponent(
            run=run,
            seat=seat,
            digest=offer.digest,
            house_name=offer.name if offer.is_house else "",
            version=offer.version,
        )
        for seat, offer in zip(range(1, run.season.seats), cycle(line_up))
    ]


def _line_up(season: Season, user: User, names: Sequence[str]) -> list[Offer]:
    members.check_may_enter(season.league, user)
    if len(names) >= season.seats:
        problem = _("There are too many opponents for a table of %(seats)d.")
        raise ValidationError(problem % {"seats": season.seats})
    offers = {offer.name: offer for offer in house_offers()}
    if not offers.keys() >= set(names):
        offers = {offer.name.lower(): offer for offer in opponents_on_offer(season, user)}
    for name in names:
        if name.lower() not in offers:
            raise ValidationError(why_not_an_opponent(season, name))
    return [offers[name.lower()] for name in names]


def _check_may_run(season: Season, user: User, cost: int) -> None:
    season.check_not_archived()
    if problem := _why_paused(season):
        raise ValidationError(problem)
    if not season.runs_a_day:
        raise ValidationError(_("This league's organisers have turned runs off."), code="quota")
    today = season.runs.filter(
        user__in=users_of_entrant(season.league_id, user.pk),
        created_at__gt=timezone.now() - timedelta(days=1),
    )
    counts = dict(today.values_list("kind").annotate(Count("pk")))
    used = counts.get(Run.Kind.GAME, 0) + COMPARISON_COST * counts.get(Run.Kind.COMPARISON, 0)
    if used + cost > season.runs_a_day:
        problem = _(
            "This league's limit on your runs is %(limit)d in 24 hours, and a comparison counts "
            "as %(cost)d. You have used %(used)d."
        )
        figures = {"limit": season.runs_a_day, "cost": COMPARISON_COST, "used": used}
        raise ValidationError(problem % figures, code="quota")


def _why_paused(season: Season) -> str:
    if season.league.is_paused:
        return _("This league is paused, so no game can start until an organiser resumes it.")
    return ""


def _why_no_worker(run: Run) -> str:
    if current_fleet().can_run([*run.needs, RUNS], has_uploads=True):
        return ""
    return _("No worker that could play this run is running. Try again later.")
