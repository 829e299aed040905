"""`up`: the site, the scheduler and the workers, under one supervisor."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
from django.db import connections
from filelock import FileLock, Timeout

from bullring_cli.errors import CommandError
from bullring_cli.machine import cores, on_signals
from bullring_cli.serving.preflight import free_port
from bullring_cli.serving.site import site_in
from bullring_cli.serving.supervisor import Supervisor
from bullring_cli.serving.worker import start_slots
from bullring_referee.sandbox import probe
from bullring_site import startup

_HOST = "127.0.0.1"
_TICK_SECONDS = 0.1


def up(data: Path, port: int, workers: int | None, *, demo: bool, trust_bots: bool) -> None:
    signals: list[int] = []
    on_signals(signals.append)
    port = free_port(_HOST, port)
    url = f"http://{_HOST}:{port}"
    os.environ.setdefault("BULLRING_LOG_LEVEL", "warning")
    # The slots stop first, so that the site is still there to take their jobs back.
    with site_in(data) as folder, _alone_in(folder), Supervisor() as site, Supervisor() as slots:
        prepared = startup.prepare(demo=demo)
        connections.close_all()
        web = site.start("The site", ["web", f"--port={port}"], os.environ)
        site.start("The scheduler", ["scheduler"], os.environ)
        isolation = _isolation(trust_bots)
        while not _is_ready(url):
            if signals:
                return
            if not web.is_running:
                raise CommandError("the site did not start; the reason is above.")
            time.sleep(_TICK_SECONDS)
        start_slots(
            slots,
            cores() if workers is None else workers,
            url,
            prepared.worker_token,
            startup.broker_url(),
            "local",
            folder / "cache",
            trust_bots=trust_bots,
        )
        _announce(url, prepared.admin_path, folder, isolation)
        while not signals:
            site.tend()
            slots.tend()
            time.sleep(_TICK_SECONDS)


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / "up.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise CommandError(
            f"another `bullring up` is using {folder}. Stop it, or choose another with --data."
        ) from None
    try:
        yield
    finally:
        lock.release()


def _is_ready(url: str) -> bool:
    try:
        return httpx.get(f"{url}/healthz", trust_env=False, verify=False).is_success
    except httpx.HTTPError:
        return False


def _isolation(trust_bots: bool) -> str:
    isolation = probe()
    if isolation.available:
        return isolation.summary
    if trust_bots:
        return "none, and --trust-bots is set: uploaded bots run with all of your rights."
    return (
        f"none, so uploads are held and only house bots play. {isolation.problem} {isolation.fix} "
        "To try your own bots on a laptop, start again with --trust-bots."
    )


def _announce(url: str, admin_path: str | None, folder: Path, isolation: str) -> None:
    lines = [f"Bullring is running at {url}/"]
    if admin_path:
        lines.append(f"To become the first admin, open {url}{admin_path}")
    lines += [f"Data: {folder}", f"Sandbox: {isolation}", "Ctrl-C stops it."]
    print("\n".join(lines), flush=True)
