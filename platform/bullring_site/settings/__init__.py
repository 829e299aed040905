"""Django's settings. What an operator may change comes from `environment`."""

import os
from pathlib import Path

from bullring_site import environment
from bullring_site.environment.variables import JobSettings, LogSettings
from bullring_site.settings.accounts import *  # noqa: F403
from bullring_site.settings.accounts import ACCOUNT_APPS
from bullring_site.settings.leagues import *  # noqa: F403
from bullring_site.settings.mail import *  # noqa: F403
from bullring_site.settings.network import *  # noqa: F403
from bullring_site.settings.storage import *  # noqa: F403

# Read when NumPy is first imported. Its threads spin on every core, and on a busy machine they
# make a house bot's small matrices several times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

SECRET_KEY = environment.secret_key()
DATABASES = {"default": environment.database()}
LEASE_SECONDS = JobSettings().BULLRING_LEASE_SECONDS

INSTALLED_APPS = [
    # First, so that its templates replace allauth's.
    "bullring_site.pages",
    "bullring_site.viewer",
    "bullring_site.accounts",
    "bullring_site.leagues",
    "bullring_site.bots",
    "bullring_site.drafts",
    "bullring_site.matches",
    "bullring_site.ratings",
    "bullring_site.reports",
    "bullring_site.runs",
    "bullring_site.jobs",
    "bullring_site.play",
    "bullring_site.roster",
    "bullring_site.classroom",
    "bullring_site.cups",
    "bullring_site.seasons",
    "bullring_site.desk",
    "bullring_site.lessons",
    "bullring_site.monitoring",
    "bullring_site.repeats",
    *ACCOUNT_APPS,
    "django_ace",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "bullring_site.middleware.client_address",
    "django.middleware.security.SecurityMiddleware",
    "bullring_site.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "bullring_site.repeats.once.OnceOnly",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "bullring_site.middleware.SmallBodies",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "bullring_site.middleware.buttons_lead_to_pages",
    "bullring_site.middleware.Outages",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "bullring_site.pages.context.site",
            ],
        },
    }
]
FORM_RENDERER = "bullring_site.pages.rendering.FormRenderer"
ROOT_URLCONF = "bullring_site.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Each process has its own. They are apart so that a busy one cannot push out another's entries.
CACHES = {
    name: {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": name,
        "OPTIONS": {"MAX_ENTRIES": entries},
    }
    for name, entries in {"default": 50_000, "replays": 500, "analysis": 5000}.items()
}
# Only the rate limits use the default one.
if _redis_url := environment.redis_url():
    CACHES["default"]["BACKEND"] = "bullring_site.common.shared_counts.SharedCounts"
    CACHES["default"]["LOCATION"] = _redis_url

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("uk", "Українська")]
LOCALE_PATHS = [Path(__file__).parents[1] / "locale"]
LANGUAGE_COOKIE_NAME = "bullring_language"
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

FILE_UPLOAD_PERMISSIONS = 0o600
# Files are dropped, unless a view has called `accept_files`.
FILE_UPLOAD_HANDLERS: list[str] = []

# Browsers share cookies between all the ports of a host.
SESSION_COOKIE_NAME = "bullring_session"
CSRF_COOKIE_NAME = "bullring_csrf"

_log_level = LogSettings().BULLRING_LOG_LEVEL.upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"chosen": {"()": "bullring_referee.log_lines.formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "chosen"}},
    "loggers": {
        # Django would otherwise only mail its errors, and there may be no mail server.
        "django": {"handlers": ["stderr"], "level": "ERROR", "propagate": False},
        "bullring_site": {"handlers": ["stderr"], "level": _log_level, "propagate": False},
    },
}
