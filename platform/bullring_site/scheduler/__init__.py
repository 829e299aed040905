"""Reclaims leases, refits ratings, plans matches and wakes workers. Import it after `setup`."""

from bullring_site.scheduler.loop import run

__all__ = ["run"]
