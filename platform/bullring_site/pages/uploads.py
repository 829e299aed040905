"""The upload form."""

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from bullring_referee.text import megabytes
from bullring_site.accounts.models import User
from bullring_site.bots import uploads
from bullring_site.bots.models import MAX_NAME_LENGTH
from bullring_site.jobs.runtimes import taken_by
from bullring_site.leagues.access import current_season, listed_seasons
from bullring_site.leagues.models import Season
from bullring_site.pages.forms import UploadForm


@login_required
def enter(request: HttpRequest) -> HttpResponse:
    """Leads to the upload form, asking for which league only if there is a choice."""
    seasons = list(listed_seasons(request.user))
    if len(seasons) == 1:
        return redirect("upload", seasons[0].league.slug)
    return render(request, "pages/enter.html", {"seasons": seasons})


# The check for forgery reads the whole body, so it waits until the size is known to be fine.
@csrf_exempt
@login_required
def upload(request: HttpRequest, slug: str) -> HttpResponse:
    season = current_season(slug, request.user)
    if uploads.is_too_big(request, season):
        return _page(request, season, UploadForm(), is_too_big=True)
    request.upload_handlers = [TemporaryFileUploadHandler(request)]
    return _receive(request, season)


@csrf_protect
def _receive(request: HttpRequest, season: Season) -> HttpResponse:
    if request.method != "POST":
        return _page(request, season, UploadForm())
    assert isinstance(request.user, User)
    form = UploadForm(request.POST, request.FILES)
    if form.is_valid():
        name, file = form.cleaned_data["name"], form.cleaned_data["file"]
        try:
            return redirect(uploads.upload(season, request.user, name, file.name, file.read()))
        except ValidationError as error:
            form.add_error(None, error)
    return _page(request, season, form)


def _page(
    request: HttpRequest, season: Season, form: UploadForm, *, is_too_big: bool = False
) -> HttpResponse:
    bots = season.league.bots.filter(owner=request.user.pk, is_remote=False).order_by("-pk")
    own = list(bots.values_list("name", flat=True))
    suggestion = own[0] if own else slugify(request.user.get_username())[:MAX_NAME_LENGTH]
    form.initial["name"] = request.GET.get("bot", suggestion)

    limit = {"limit": megabytes(season.upload_bytes)}
    too_big = uploads.too_big(season)
    field = form.fields["file"]
    field.help_text = _("One .py file, or a .zip of your bot's folder, up to %(limit)s.") % limit
    field.widget.attrs |= {"data-max-bytes": season.upload_bytes, "data-too-big": too_big}
    context = {
        "league": season.league,
        "season": season,
        "form": form,
        "own_names": own,
        "runtimes": taken_by(season),
        "site_url": request.build_absolute_uri("/"),
        "refusal": too_big if is_too_big else "",
    }
    return render(request, "pages/upload.html", context, status=413 if is_too_big else 200)
