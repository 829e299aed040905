"""The site's public address, and the proxies before it."""

from bullring_site import environment

ALLOWED_HOSTS = environment.hosts()
PROXIES = environment.whole_number("BULLRING_PROXIES", 0, most=9)
METRICS_TOKEN = environment.secret("BULLRING_METRICS_TOKEN")

if environment.get("BULLRING_URL"):
    _url = environment.web_address("BULLRING_URL")
    if _url.path.strip("/") or _url.query or _url.username:
        raise environment.bad("BULLRING_URL", "The site needs a host of its own, with no path.")
    _host = f"[{_url.hostname}]" if ":" in str(_url.hostname) else str(_url.hostname)
    ALLOWED_HOSTS = [*ALLOWED_HOSTS, _host]
    CSRF_TRUSTED_ORIGINS = [f"{_url.scheme}://{_url.netloc.lower()}"]
    if _url.scheme == "https":
        if not PROXIES:
            raise environment.bad(
                "BULLRING_URL", "TLS needs a proxy before the site: set BULLRING_PROXIES=1."
            )
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
        SECURE_SSL_REDIRECT = True
        # These may be asked from inside, where there is no TLS.
        SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$", r"^worker/"]
        SECURE_HSTS_SECONDS = 365 * 24 * 3600
        SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
if PROXIES:
    SECURE_PROXY_SSL_HEADER = "HTTP_X_FORWARDED_PROTO", "https"
