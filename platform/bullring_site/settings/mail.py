"""The mail server, if there is one."""

from email.utils import parseaddr
from urllib.parse import unquote

from django.core.exceptions import ImproperlyConfigured

from bullring_site import environment

_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}

HAS_MAIL = bool(environment.together("BULLRING_MAIL_URL", "BULLRING_MAIL_FROM"))
if HAS_MAIL:
    _url = environment.split_url("BULLRING_MAIL_URL")
    if _url.scheme not in _PORTS or not _url.hostname:
        raise environment.bad_url("BULLRING_MAIL_URL", "names no mail server")
    DEFAULT_FROM_EMAIL = environment.get("BULLRING_MAIL_FROM")
    if "@" not in parseaddr(DEFAULT_FROM_EMAIL)[1]:
        raise ImproperlyConfigured("BULLRING_MAIL_FROM must be an address, as in bots@example.org.")
    EMAIL_HOST, EMAIL_PORT = _url.hostname, _url.port or _PORTS[_url.scheme]
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = (
        unquote(_url.username or ""),
        unquote(_url.password or ""),
    )
    EMAIL_USE_TLS, EMAIL_USE_SSL = _url.scheme == "smtp+tls", _url.scheme == "smtps"
    EMAIL_TIMEOUT = 15
else:
    # Django's default would dial this machine's port 25.
    EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
