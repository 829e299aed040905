"""Every page and API route that is about a league finds it here."""

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from bullring_site.accounts.models import User
from bullring_site.leagues.models import Season

Visitor = User | AnonymousUser


def current_seasons() -> QuerySet[Season]:
    return Season.objects.current().order_by("league")


def current_season(slug: str) -> Season:
    """Raises Http404."""
    if season := current_seasons().filter(league__slug=slug).first():
        return season
    raise Http404(_("This site has no league “%(slug)s”.") % {"slug": slug})


def may_create_leagues(visitor: Visitor) -> bool:
    return isinstance(visitor, User) and visitor.is_admin


def managed_season(slug: str, visitor: Visitor) -> Season:
    """Raises Http404, or PermissionDenied unless the visitor may change its settings."""
    season = current_season(slug)
    if not (isinstance(visitor, User) and visitor.is_admin):
        raise PermissionDenied(_("Only an admin can change a league's settings."))
    return season
