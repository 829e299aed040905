"""Every page and API route that is about a league finds it here."""

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from bullring_site.accounts.models import User
from bullring_site.leagues.models import Season

Visitor = User | AnonymousUser


def current_seasons() -> QuerySet[Season]:
    return Season.objects.current().order_by("league")


def current_season(slug: str) -> Season:
    """Raises Http404."""
    return get_object_or_404(current_seasons(), league__slug=slug)


def may_create_leagues(visitor: Visitor) -> bool:
    return isinstance(visitor, User) and visitor.is_admin
