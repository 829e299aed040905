"""`worker`: one slot in this process, or several as supervised children."""

import logging
import os
import signal
import socket
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

from bullring_cli.errors import CommandError
from bullring_cli.machine import cores, on_signals
from bullring_cli.serving.preflight import start_logging, writable_folder
from bullring_cli.serving.supervisor import GIVE_UP, Supervisor, follow_supervisor
from bullring_referee.match.addresses import AddressPolicy

logger = logging.getLogger("bullring_referee.worker")

_SITE_SECRETS = (
    "DATABASE_URL",
    *(f"BULLRING_{each}" for each in ("SECRET", "DATA", "S3", "MAIL", "GITHUB", "OIDC", "METRICS")),
)


def worker(
    site: str, slots: int | None, name: str | None, cache: Path, *, trust_bots: bool
) -> None:
    follow_supervisor()
    if urlsplit(site).scheme not in ("http", "https"):
        raise CommandError(f"--site must start with http:// or https://, and {site} does not.")
    token, broker_url = _required("BULLRING_WORKER_TOKEN"), _required("BROKER_URL")
    cache = writable_folder(cache, "--cache")
    name, slots = name or socket.gethostname(), slots or cores()
    if slots == 1:
        _run_slot(site, token, broker_url, name, cache, trust_bots)
        return
    signals: list[int] = []
    on_signals(signals.append)
    with Supervisor() as supervisor:
        start_slots(supervisor, slots, site, token, broker_url, name, cache, trust_bots=trust_bots)
        while not signals:
            try:
                supervisor.tend()
            except CommandError as error:
                print(f"bullring: {error}", file=sys.stderr)
                sys.exit(GIVE_UP)
            time.sleep(0.1)
        if signals == [signal.SIGTERM]:
            for child in supervisor.children:
                child.drain()
        while signals == [signal.SIGTERM] and any(c.is_running for c in supervisor.children):
            time.sleep(0.1)


def start_slots(
    supervisor: Supervisor,
    slots: int,
    site: str,
    token: str,
    broker_url: str,
    name: str,
    cache: Path,
    *,
    trust_bots: bool,
) -> None:
    _remote_terms()  # A bad setting should stop us once, and not each slot for ever.
    # The token goes in the environment because any user can read a command line.
    env = {key: value for key, value in os.environ.items() if not key.startswith(_SITE_SECRETS)}
    env |= {"BULLRING_WORKER_TOKEN": token, "BROKER_URL": broker_url}
    for number in range(1, slots + 1):
        flags = [f"--site={site}", "--slots=1", f"--name={name}-{number}", f"--cache={cache}"]
        supervisor.start(
            f"Worker {number}", ["worker", *flags, *["--trust-bots"] * trust_bots], env
        )


def _required(variable: str) -> str:
    if not (value := os.environ.get(variable, "").strip()):
        raise CommandError(f"a worker needs {variable} in its environment.")
    return value


def _remote_terms() -> tuple[AddressPolicy, bytes | None]:
    try:
        policy = AddressPolicy.parse(os.environ.get("BULLRING_REMOTE_NETWORKS", ""))
    except ValueError as error:
        raise CommandError(
            f"BULLRING_REMOTE_NETWORKS must list networks such as 10.1.0.0/16: {error}."
        ) from None
    try:
        roots = os.environ.get("BULLRING_REMOTE_CA")
        return policy, Path(roots).read_bytes() if roots else None
    except OSError as error:
        raise CommandError(f"cannot read BULLRING_REMOTE_CA: {error.strerror}.") from None


def _run_slot(site: str, token: str, broker_url: str, name: str, cache: Path, trust: bool) -> None:
    from bullring_referee.worker.client import SiteClient
    from bullring_referee.worker.consumer import WorkerStopped, consume
    from bullring_referee.worker.jobs import Dialling, JobRunner
    from bullring_referee.worker.slot import Slot

    start_logging()
    client = SiteClient(site, token)
    runner = JobRunner(cache, client.bundle, Dialling(*_remote_terms()), trust_bots=trust)
    slot = Slot(name, client, runner)

    def stop(number: int) -> None:
        if number != signal.SIGTERM or slot.draining.is_set():
            slot.abandoning.set()
        slot.draining.set()

    on_signals(stop)
    logger.info("%s is ready. Isolation: %s", name, runner.isolation)
    try:
        consume(slot, broker_url)
    except WorkerStopped as error:
        print(f"bullring: {name}: {error}", file=sys.stderr)
        sys.exit(GIVE_UP if error.is_final else 1)
