"""The operator's settings, read from the environment. Reading them changes nothing."""

import difflib
import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qs, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

MIN_SECRET_LENGTH = 32
NAMES = (
    *("DATA", "SECRET_KEY", "URL", "HOSTS", "PROXIES", "SIGN_UP", "LEAGUE_CREATORS"),
    *(
        "S3_BUCKET",
        "S3_ACCESS_KEY",
        "S3_SECRET_KEY",
        "S3_URL",
        "S3_REGION",
        "MAIL_URL",
        "MAIL_FROM",
    ),
    *("GITHUB_ID", "GITHUB_SECRET", "OIDC_URL", "OIDC_ID", "OIDC_SECRET", "OIDC_NAME"),
    *("MAX_DECISION_MS", "MAX_START_SECONDS", "MAX_MEMORY_MB"),
    *("MAX_UPLOAD_MB", "MAX_UPLOADS_A_DAY", "MAX_BOTS", "KEEP_DAYS", "KEEP_MB"),
    *("LEASE_SECONDS", "LOG_LEVEL", "LOG_FORMAT", "METRICS_TOKEN"),
)
"""The site's settings, without their prefix."""
_FLAGS = {
    **dict.fromkeys(["1", "yes", "true", "on"], True),
    **dict.fromkeys(["0", "no", "false", "off"], False),
}
_LOOPBACK = ["localhost", "127.0.0.1", "[::1]"]
_HOST = re.compile(r"\*|\.?[a-z0-9_]([a-z0-9_.-]*)|\[[0-9a-f:.]+\]")
_FORMS = {
    "DATABASE_URL": "postgresql://USER:PASSWORD@HOST:PORT/NAME or sqlite:////PATH",
    "BROKER_URL": "redis://:PASSWORD@HOST:PORT/0, redis+socket:///PATH or sqla+sqlite:////PATH",
    "BULLRING_MAIL_URL": "smtp+tls://USER:PASSWORD@HOST:PORT, or with smtps:// or smtp://",
}


def check_spelling() -> None:
    """Only near misses are refused, since other programs may set names with our prefix."""
    for name in os.environ:
        if (short := name.removeprefix("BULLRING_")) != name and short not in NAMES:
            for meant in difflib.get_close_matches(short, NAMES, n=1, cutoff=0.8):
                raise ImproperlyConfigured(f"{name} is no setting. Did you mean BULLRING_{meant}?")


def get(name: str) -> str:
    """Empty if it is not set."""
    return os.environ.get(name, "").strip()


def whole_number(name: str, default: int, *, least: int = 0, most: int = 10**9) -> int:
    text = get(name)
    if not text:
        return default
    if not re.fullmatch(r"[0-9]{1,18}", text) or not least <= int(text) <= most:
        raise bad(name, f"Give a whole number from {least} to {most}.")
    return int(text)


def flag(name: str, default: bool = False) -> bool:
    text = get(name).lower()
    if text and text not in _FLAGS:
        raise bad(name, "Give 1 for yes or 0 for no.")
    return _FLAGS.get(text, default)


def choice(name: str, choices: Collection[str], default: str) -> str:
    """The choices are in lower case; the setting may be in any."""
    text = get(name).lower()
    if text and text not in choices:
        raise bad(name, f"Give one of: {', '.join(choices)}.")
    return text or default


def together(*names: str) -> list[str] | None:
    """The values of settings that need each other. None if none is set."""
    missing = [name for name in names if not get(name)]
    if missing and len(missing) < len(names):
        given = next(name for name in names if get(name))
        raise ImproperlyConfigured(f"{given} is set, so {missing[0]} must be set too.")
    return None if missing else [get(name) for name in names]


def web_address(name: str) -> SplitResult:
    with suppress(ValueError):
        url = urlsplit(get(name))
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return url
    raise bad(name, "Write it as https://HOST or http://HOST:PORT.")


def secret(name: str) -> str:
    if 0 < len(get(name)) < MIN_SECRET_LENGTH:
        raise ImproperlyConfigured(
            f"{name} must hold at least {MIN_SECRET_LENGTH} random characters. "
            "Fill it from `openssl rand -hex 32`."
        )
    return get(name)


def bad(name: str, fix: str) -> ImproperlyConfigured:
    """The error to raise. It quotes the value, so it is not for settings that hold secrets."""
    return ImproperlyConfigured(f"{name} is {get(name)!r}. {fix}")


def data_folder() -> Path:
    return Path(get("BULLRING_DATA") or "bullring-data").expanduser().resolve()


def secret_file() -> Path:
    return data_folder() / "secret-key"


def sqlite_file() -> Path:
    return data_folder() / "bullring.sqlite3"


def secret_key() -> str:
    """Empty if there is none yet, in which case Django refuses to sign anything."""
    source, secret = "BULLRING_SECRET_KEY", get("BULLRING_SECRET_KEY")
    if not secret:
        source = str(secret_file())
        try:
            secret = secret_file().read_text(errors="replace").strip()
        except (FileNotFoundError, NotADirectoryError):
            return ""
        except OSError as error:
            raise ImproperlyConfigured(
                f"Cannot read {source}: {error.strerror}. "
                "Run as its owner, or set BULLRING_SECRET_KEY."
            ) from None
    if len(secret) < MIN_SECRET_LENGTH:
        raise ImproperlyConfigured(
            f"{source} must hold at least {MIN_SECRET_LENGTH} random characters. "
            "Remove it to have a key made, or fill it from `openssl rand -hex 32`."
        )
    return secret


def hosts() -> list[str]:
    names = get("BULLRING_HOSTS").lower().replace(",", " ").split()
    for name in names:
        if not _HOST.fullmatch(name):
            raise ImproperlyConfigured(
                f"BULLRING_HOSTS holds {name!r}. List host names with no scheme, port or path, "
                "as in BULLRING_HOSTS=bots.example.org,localhost."
            )
    # Health checks and the workers of `bullring up` come by loopback.
    return [*names, *_LOOPBACK]


def lease_seconds() -> int:
    return whole_number("BULLRING_LEASE_SECONDS", 30, least=1, most=3600)


def database() -> dict[str, Any]:
    url = get("DATABASE_URL")
    if not url:
        return _sqlite(str(sqlite_file()))
    if split_url("DATABASE_URL").scheme not in ("postgres", "postgresql", "sqlite"):
        raise bad_url("DATABASE_URL", "is for neither PostgreSQL nor SQLite")
    try:
        config: dict[str, Any] = dict(
            dj_database_url.parse(url, conn_max_age=60, conn_health_checks=True)
        )
    except ValueError:
        raise bad_url("DATABASE_URL", "cannot be parsed") from None
    if config["NAME"] in ("", ":memory:"):
        raise bad_url("DATABASE_URL", "names no database")
    if url.startswith("sqlite"):
        if config["HOST"]:
            raise bad_url("DATABASE_URL", "has too few slashes before its path")
        return _sqlite(config["NAME"])
    if not config["HOST"] and not parse_qs(urlsplit(url).query).get("host"):
        raise bad_url("DATABASE_URL", "names no host")
    config["OPTIONS"] = {"connect_timeout": 5, **config.get("OPTIONS", {})}
    return config


def broker_url() -> str | None:
    """None if the operator named no broker."""
    url = get("BROKER_URL")
    if not url:
        return None
    parts = split_url("BROKER_URL")
    if parts.scheme in ("redis", "rediss"):
        if not parts.hostname:
            raise bad_url("BROKER_URL", "names no host")
        if not re.fullmatch(r"/?[0-9]*", parts.path):
            raise bad_url("BROKER_URL", "does not end in a database's number")
    elif parts.scheme not in ("redis+socket", "sqla+sqlite"):
        raise bad_url("BROKER_URL", "is for neither Redis nor SQLite")
    elif parts.netloc.rpartition("@")[2] or not parts.path.strip("/"):
        raise bad_url("BROKER_URL", "names no file")
    return url


def _sqlite(path: str) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "CONN_MAX_AGE": 60,
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
            "timeout": 30,
            # A transaction that starts by reading cannot wait for the write lock later.
            "transaction_mode": "IMMEDIATE",
        },
    }


def split_url(name: str) -> SplitResult:
    """Clients that cannot parse a URL tend to dial their default port, so be strict here."""
    url = get(name)
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise bad_url(name, "cannot be parsed") from None
    cut_password = parts.netloc and "@" in parts.path + parts.query
    if not url.startswith(f"{parts.scheme}://") or "#" in url or cut_password or port == 0:
        raise bad_url(name, "cannot be parsed")
    return parts


def bad_url(name: str, problem: str) -> ImproperlyConfigured:
    # The URL is left out because it may hold a password.
    return ImproperlyConfigured(
        f"{name} {problem}. Write it as {_FORMS[name]}, and percent-encode any punctuation "
        "in the password."
    )
