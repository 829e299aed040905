from django.conf import settings
from django.http import HttpRequest

from bullring_site.leagues.access import may_create_leagues


def site(request: HttpRequest) -> dict[str, object]:
    """What the operator has allowed, for any template."""
    return {
        "site": {
            "sign_up": settings.SIGN_UP,
            "has_mail": settings.HAS_MAIL,
            "may_create": lambda: may_create_leagues(request.user),
        }
    }
