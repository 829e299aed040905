"""The front takes a request's whole body, has a thread answer it, and sends the whole answer.

Only the middle step needs a thread, so the number of slow clients does not matter.
"""

import asyncio
import logging
from concurrent.futures import Executor
from typing import IO, Any

from django.conf import settings
from django.core.handlers.asgi import ASGIRequest

from bullring_referee.limits import MEGABYTE
from bullring_referee.text import megabytes
from bullring_referee.worker.protocol import MAX_REPORT_BYTES, PREFIX
from bullring_site.common import backlog
from bullring_site.common.receiving import FORM_OVERHEAD_BYTES
from bullring_site.jobs import outages
from bullring_site.server import bodies
from bullring_site.server.answers import Answer, Send, spool
from bullring_site.server.copies import Copies, is_watched
from bullring_site.server.handler import Handler, Scope, request_with
from bullring_site.server.threads import Threads

SMALL_BYTES = 64 * 1024
"""A body of up to this size is received without first asking its view whether it is wanted."""
_PATIENCE_SECONDS = 0.25
"""After this long, receiving starts without the view's word, or a busy site makes files late."""

logger = logging.getLogger(__name__)


class Front:
    """This is the site as an ASGI application."""

    def __init__(self) -> None:
        self._handler = Handler()
        self._threads = Threads()
        self._copies = Copies()
        outages.start_listening(self._threads.heartbeats)

    async def __call__(self, scope: Scope, receive: bodies.Receive, send: Send) -> None:
        try:
            with spool() as file:
                answer = await self._answer(scope, receive, file)
        except bodies.SenderGone:
            # Nobody hears this, but the server logs an error for a request with no answer.
            answer = Answer.refusal(400, "The request broke off.")
        except TimeoutError:
            detail = f"Nothing more of the request arrived for {bodies.SILENCE_SECONDS} seconds."
            answer = Answer.refusal(408, detail)
        except bodies.BodyTooLong:
            limit = megabytes(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
            answer = Answer.refusal(411, f"A request of over {limit} needs a Content-Length.")
        except UnicodeDecodeError:
            answer = Answer.refusal(400, "The address is not valid UTF-8.")
        except OSError as error:
            logger.error("Cannot keep a request or its answer on the disk: %s", error)
            answer = Answer.refusal(503, "The site's disk is full or broken. Try again later.")
        await answer.send(send)

    async def _answer(self, scope: Scope, receive: bodies.Receive, file: IO[bytes]) -> Answer:
        stated_size = int(dict(scope["headers"]).get(b"content-length", 0))
        if stated_size <= SMALL_BYTES:
            body = await bodies.receive_body(receive, file, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
        else:
            outcome = await self._receive_if_wanted(scope, receive, file, stated_size)
            if isinstance(outcome, Answer):
                return outcome
            body = outcome
        request = request_with(scope, body)
        if is_watched(request):
            return await self._find_copy(request) or await self._make_and_keep(request)
        is_upload = request.content_type == "multipart/form-data"
        threads = self._threads.for_request(scope, is_upload=is_upload)
        if request.method in ("GET", "HEAD") or request.path.startswith(PREFIX):
            return await self._make(request, threads)
        with backlog.holding(request.path, body.arrived_at):
            answer = await self._make(request, threads)
        self._copies.note_change(request)
        return answer

    async def _find_copy(self, request: ASGIRequest) -> Answer | None:
        answer = self._copies.answer(request)
        # A crowd that arrives together waits for one making.
        if answer is None and (making := self._copies.find_making(request)):
            await making.ended.wait()
            answer = self._copies.answer(request)
        return answer

    async def _make(self, request: ASGIRequest, threads: Executor) -> Answer:
        return await asyncio.wrap_future(threads.submit(self._handler.answer, request))

    async def _make_and_keep(self, request: ASGIRequest) -> Answer:
        making = self._copies.begin(request)
        answer = None
        try:
            answer = await self._make(request, self._threads.watched_pages)
            return answer
        finally:
            self._copies.end(making, answer)

    async def _receive_if_wanted(
        self, scope: Scope, receive: bodies.Receive, file: IO[bytes], size: int
    ) -> bodies.Body | Answer:
        """Ask the view first, since only it knows who may send it how much."""
        threads = self._threads.for_request(scope, is_upload=False)
        asking = asyncio.wrap_future(threads.submit(self._handler.answer_unread, scope))
        may_be_wanted = size <= _largest_body()
        await asyncio.wait([asking], timeout=_PATIENCE_SECONDS if may_be_wanted else None)
        if asking.done() and (answer := asking.result()):
            return answer
        if not may_be_wanted:
            return Answer.refusal(413, "The request is larger than any that this site takes.")
        receiving = asyncio.create_task(bodies.receive_body(receive, file, size))
        try:
            both: list[asyncio.Future[Any]] = [asking, receiving]
            await asyncio.wait(both, return_when=asyncio.FIRST_COMPLETED)
            if asking.done():
                return asking.result() or await receiving
            body = receiving.result()
            with backlog.holding(scope["path"], body.arrived_at):
                return await asking or body
        finally:
            receiving.cancel()


def _largest_body() -> float:
    _least_mb, most_mb = settings.LEAGUE_LIMITS["upload_mb"]
    return max(MAX_REPORT_BYTES, most_mb * MEGABYTE + FORM_OVERHEAD_BYTES)
