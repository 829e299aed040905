"""PostgreSQL and Redis of the tests' own, on Unix sockets in private folders."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import psutil
import psycopg
import redis

from tests.support.commands import eventually, program

NOBODY = 65534


@contextmanager
def refusing_port():
    """A loopback port that is ours, and on which nothing listens."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def free_port():
    with refusing_port() as port:
        return port


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def survivors(processes):
    alive = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive


class Server:
    """It can be stopped and started again on the same files."""

    stop_signal = signal.SIGTERM

    def __enter__(self):
        # Not under pytest's folder: a socket's path must be short, and open to another user.
        self.folder = Path(tempfile.mkdtemp(prefix="bullring-test-"))
        self.set_up()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def set_up(self):
        pass

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command(), cwd=self.folder, stdout=log, stderr=log)
        eventually(lambda: self.answers() or self.process.poll() is not None)
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()


class Postgres(Server):
    stop_signal = signal.SIGINT

    @property
    def url(self):
        return f"postgresql://bullring@{quote(str(self.folder), safe='')}/postgres"

    def set_up(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
        self.programs = debian[-1] if debian else Path(program("initdb")).parent
        self.prefix = []
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            os.chown(self.folder, NOBODY, NOBODY)
            self.prefix = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        options = ["-D", "data", "-U", "bullring", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        initdb = [*self.prefix, self.programs / "initdb", *options]
        subprocess.run(initdb, cwd=self.folder, check=True, capture_output=True)

    def command(self):
        options = ["-D", "data", "-k", self.folder, "-c", "listen_addresses=", "-F"]
        return [*self.prefix, self.programs / "postgres", *options]

    def query(self, sql):
        with psycopg.connect(self.url) as connection:
            return connection.execute(sql).fetchall()

    def answers(self):
        with suppress(psycopg.OperationalError):
            return self.query("select 1")


class Redis(Server):
    @property
    def url(self):
        return f"redis+socket://{self.folder}/socket"

    @property
    def client(self):
        return redis.Redis(unix_socket_path=f"{self.folder}/socket")

    def command(self):
        return [program("redis-server"), "--port", "0", "--unixsocket", "socket", "--save", ""]

    def answers(self):
        with suppress(redis.ConnectionError):
            return (self.folder / "socket").exists() and self.client.ping()
