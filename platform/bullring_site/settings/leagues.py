"""Who may create leagues, and the operator's caps on their limits."""

from bullring_site.environment import choice, whole_number

ANYONE_CREATES_LEAGUES = (
    choice("BULLRING_LEAGUE_CREATORS", ["approved", "anyone"], "approved") == "anyone"
)
LEAGUE_LIMITS: dict[str, tuple[float, float]] = {
    "decision_seconds": (0.001, whole_number("BULLRING_MAX_DECISION_MS", 2000, least=1) / 1000),
    "start_seconds": (2, whole_number("BULLRING_MAX_START_SECONDS", 60, least=2, most=3600)),
    "memory_mb": (128, whole_number("BULLRING_MAX_MEMORY_MB", 2048, least=128, most=2**19)),
    "upload_mb": (1, whole_number("BULLRING_MAX_UPLOAD_MB", 100, least=1, most=1024)),
    "uploads_a_day": (1, whole_number("BULLRING_MAX_UPLOADS_A_DAY", 200, least=1, most=10_000)),
    "bots_an_entrant": (1, whole_number("BULLRING_MAX_BOTS", 20, least=1, most=10_000)),
}
