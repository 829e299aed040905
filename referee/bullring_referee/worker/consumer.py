"""Runs a slot as a Celery worker, until it is told to stop."""

import itertools
import logging
import threading
import time

from bullring_referee.worker.broker import WAKE_TASK, BrokerError, Doorbell, make_app
from bullring_referee.worker.client import Refused
from bullring_referee.worker.slot import Slot

logger = logging.getLogger(__name__)


class WorkerStopped(Exception):
    """The worker cannot go on. If it `is_final`, starting again would not help."""

    def __init__(self, reason: str, *, is_final: bool) -> None:
        super().__init__(reason)
        self.is_final = is_final


def consume(slot: Slot, broker_url: str) -> None:
    """Returns once the slot is draining and has no job. Raises WorkerStopped.

    A slot is a process of its own with Celery's solo pool, because gRPC does not survive a fork.
    Celery has a thread, so that the main one is free for signals and a stop needs no broker.
    """
    reasons: list[str] = []

    def wake() -> None:
        try:
            slot.work_once()
        except Refused as refusal:
            reasons.append(str(refusal))
            slot.draining.set()

    def serve() -> None:
        # The first claim tells the site what this worker can run, and tries the token.
        wake()
        _wait_for_broker(broker_url)
        app = make_app(broker_url)
        app.task(name=WAKE_TASK)(wake)
        app.WorkController(
            pool="solo",
            concurrency=1,
            use_eventloop=False,
            without_mingle=True,
            without_gossip=True,
            without_heartbeat=True,
        ).start()

    celery = threading.Thread(target=serve, name="celery", daemon=True)
    celery.start()
    while not slot.draining.is_set():
        if not celery.is_alive():
            raise WorkerStopped("Celery stopped; the log above says why", is_final=False)
        time.sleep(0.1)
    with slot.busy:
        if reasons:
            raise WorkerStopped(reasons[0], is_final=True)


def _wait_for_broker(broker_url: str) -> None:
    """Also gets past the race in which several processes create a new SQL broker's tables."""
    doorbell = Doorbell(broker_url)
    for failures in itertools.count(1):
        try:
            doorbell.ring(0)
            return
        except BrokerError as error:
            if failures == 3:
                logger.error("Cannot reach the broker; will keep trying: %s", error)
            time.sleep(min(0.1 * failures, 5))
