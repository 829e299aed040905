"""This view shows a version's owners where its heads go, and takes their request for that."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from bullring_site.bots import access
from bullring_site.bots.models import Entry
from bullring_site.pages.bots.views import season_asked_for
from bullring_site.pages.forms import refusal_as_message
from bullring_site.reports import asking, reading

_LEAST_POLL_SECONDS = 3
_MOST_POLL_SECONDS = 30


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def report(request: HttpRequest, slug: str, name: str, number: int) -> HttpResponse:
    season, is_past = season_asked_for(request, slug)
    bot = access.find_managed_bot(season, name, request.user)
    version = access.find_version(season, bot, number)
    entry = access.prefetched_entry(version)
    if request.method == "POST":
        if entry:
            with refusal_as_message(request):
                asking.ask_for_report(entry)
        return redirect(request.get_full_path())
    context = {
        "league": season.league,
        "season": season,
        "is_past": is_past,
        "bot": bot,
        "version": version,
    }
    return render(request, "reports/report.html", context | (_findings(entry) if entry else {}))


def _findings(entry: Entry) -> dict[str, object]:
    # In this order, or a report that ends in between would leave the page unfinished and at rest.
    progress = reading.progress_of(entry)
    summary = reading.summary_of(entry)
    is_queued = progress is not None and progress.is_own
    may_ask = not is_queued and bool(asking.reports_wanted(entry))
    if not is_queued and not summary:
        progress = None  # Somebody else has asked for a rival's report.
    # Those who are far back in the queue look less often, so a whole class is no burden.
    poll_seconds = _LEAST_POLL_SECONDS + (progress.reports_ahead if progress else 0)
    return {
        "summary": summary,
        "rivals": reading.summaries_above(entry) if summary else [],
        "progress": progress,
        "poll_seconds": min(poll_seconds, _MOST_POLL_SECONDS),
        "may_ask": may_ask,
    }
