"""A production installation, in processes that the drill can kill."""

import os
import signal
import subprocess
from contextlib import ExitStack, suppress

from bullring_site import startup
from tests.drill.proxy import Proxy
from tests.support.commands import BULLRING, eventually
from tests.support.servers import Postgres, Redis, free_port, listens

LEASE_SECONDS = 5
_WORKERS_ONLY = ("PATH", "HOME", "BROKER_URL", "BULLRING_RUNTIMES", "BULLRING_LOG_FORMAT")


class Rig(ExitStack):
    """The worker `far` reaches the site through the proxy, and `near` directly."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.processes = folder, {}

    def set_up(self):
        self.database, self.broker = self.enter_context(Postgres()), self.enter_context(Redis())
        for name in [name for name in os.environ if name.startswith("BULLRING_")]:
            del os.environ[name]
        os.environ.update(
            BULLRING_DATA=str(self.folder / "data"),
            BULLRING_RUNTIMES=str(self.folder / "runtimes"),
            BULLRING_LEASE_SECONDS=str(LEASE_SECONDS),
            BULLRING_LOG_FORMAT="json",
            DATABASE_URL=self.database.url,
            BROKER_URL=self.broker.url,
        )
        startup.prepare(demo=False)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.proxy = self.enter_context(Proxy(self.url))
        self.callback(self.proxy.shutdown)
        self.callback(lambda: [self.kill(name) for name in self.processes])
        self._token = startup.create_worker_token("drill")

    def start(self, name):
        env, words = os.environ, [name]
        if name == "web":
            eventually(lambda: not listens(self.port))
            words = ["web", f"--port={self.port}"]
        elif name != "scheduler":
            site = self.proxy.url if name == "far" else self.url
            words = ["worker", f"--site={site}", "--slots=1", f"--name={name}", f"--cache={name}"]
            env = {key: env[key] for key in _WORKERS_ONLY if key in env}
            env["BULLRING_WORKER_TOKEN"] = self._token
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                [BULLRING, *words],
                cwd=self.folder,
                env=env,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def kill(self, name):
        """With its group, which for the web server holds its own child, but never a bot."""
        if self.processes[name].poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self.processes[name].pid, signal.SIGKILL)
        self.processes[name].wait()

    def check_all_live(self):
        for name, process in self.processes.items():
            assert process.poll() is None, f"{name} died:\n{self.log(name)[-3000:]}"

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()
