"""Sets up the installation that the environment names, with only the house bots that never think.

The others would take most of a test's time. `--demo` adds the league `demo`.
"""

import sys

from bullring_site import startup


def without_thinkers():
    from django.utils import timezone

    from bullring_site.bots.models import Bot, Entry

    thinkers = Bot.objects.filter(name__in=["house:montecarlo", "house:matador"])
    # Unlike retiring them, this outlasts a restart.
    thinkers.update(disqualified_at=timezone.now())
    Entry.objects.filter(bot__in=thinkers).update(is_active=False)


if __name__ == "__main__":
    startup.prepare(demo="--demo" in sys.argv)
    without_thinkers()
