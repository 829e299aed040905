"""An unreliable network between a worker and the site."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx


class Proxy(ThreadingHTTPServer):
    """Sends each report twice at once, and the one before it again afterwards."""

    def __init__(self, site_url):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.client = httpx.Client(base_url=site_url, trust_env=False, timeout=60)
        self.is_cut = False
        self.cuts_after_a_claim = False
        self.held = {}
        """The reports that came while it was cut, by path."""
        self.counts = Counter()
        self._previous = None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request, client_address):
        """A worker that is killed in mid-request is no news."""

    def forward(self, request):
        """The site's answer, or None if the worker gets none."""
        is_report = request.url.path.endswith("/report")
        if self.is_cut:
            if is_report:
                self.held[request.url.path] = request
            return None
        if not is_report:
            response = self.send(request)
            if response and response.status_code == 200 and request.url.path.endswith("/claim"):
                self.is_cut, self.cuts_after_a_claim = self.cuts_after_a_claim, False
            return response
        with ThreadPoolExecutor(2) as pool:
            response, _ = pool.map(self.send, [request, request])
        self.counts["reports repeated"] += 1
        if self._previous:
            self.send(self._previous)
            self.counts["reports sent out of order"] += 1
        self._previous = request
        return response

    def send(self, request):
        with suppress(httpx.TransportError):
            return self.client.send(request)
        return None


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {"Authorization": self.headers["Authorization"]}
        request = self.server.client.build_request(
            self.command, self.path, content=body, headers=headers
        )
        if response := self.server.forward(request):
            self.send_response(response.status_code)
            self.send_header("Content-Length", len(response.content))
            self.end_headers()
            self.wfile.write(response.content)

    do_GET = do_POST

    def log_message(self, *_):
        pass
