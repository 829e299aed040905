"""PostgreSQL, Redis and S3 of the tests' own, with their files in private folders."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import boto3
import psutil
import psycopg
import redis
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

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
        self.process = None
        try:
            self.set_up()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process:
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


class S3(Server):
    """SeaweedFS on loopback, with one empty bucket and one pair of keys."""

    stop_signal = signal.SIGKILL
    bucket = "bullring"
    region = "us-east-1"

    @property
    def url(self):
        return f"http://127.0.0.1:{self.ports['s3.port']}"

    @property
    def client(self):
        return boto3.client(
            "s3",
            endpoint_url=self.url,
            region_name=self.region,
            aws_access_key_id=self.access_key,
            aws_secret_access_key=self.secret_key,
            config=Config(proxies={}, retries={"total_max_attempts": 1}),
        )

    def keys(self):
        pages = self.client.get_paginator("list_objects_v2").paginate(Bucket=self.bucket)
        return sorted(item["Key"] for page in pages for item in page.get("Contents", []))

    def set_up(self):
        self.access_key, self.secret_key = secrets.token_hex(8), secrets.token_hex(16)
        keys = [{"accessKey": self.access_key, "secretKey": self.secret_key}]
        identity = {"name": "site", "credentials": keys, "actions": ["Admin", "Read", "Write"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        parts = "master", "volume", "filer", "s3"
        with ExitStack() as held:
            self.ports = {
                f"{part}.{kind}": held.enter_context(refusing_port())
                for part in parts
                for kind in ("port", "port.grpc")
            }

    def command(self):
        return [
            *[program("weed"), "server", "-s3", "-ip=127.0.0.1", f"-dir={self.folder}"],
            *[f"-{name}={port}" for name, port in self.ports.items()],
            *["-s3.config=s3.json", "-s3.port.iceberg=0", "-master.telemetry=false"],
            *[f"-{part}.localSocket={self.folder}/{part}.sock" for part in ("filer", "s3")],
            *["-master.volumeSizeLimitMB=64", "-volume.max=100", "-volume.minFreeSpace=10MiB"],
            *["-master.peers=none", "-master.electionTimeout=1s"],
        ]

    def stop(self):
        super().stop()
        # No option moves these.
        for name, port in self.ports.items():
            part = name.partition(".")[0]
            Path(f"/tmp/seaweedfs-{part}-grpc-{port}.sock").unlink(missing_ok=True)

    def answers(self):
        """It listens some time before it can store anything."""
        if not listens(self.ports["s3.port"]):
            return False
        client = self.client
        with suppress(BotoCoreError, ClientError):
            if not client.list_buckets().get("Buckets"):
                client.create_bucket(Bucket=self.bucket)
            client.put_object(Bucket=self.bucket, Key="ready", Body=b"ready")
            return client.delete_object(Bucket=self.bucket, Key="ready")
