"""A real `bullring up`, on a port and in a folder of its own."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

import httpx
import psutil

from tests.support.commands import BULLRING, ROOT, eventually


class Installation:
    """Unless it is `as_shipped`, its demo league lacks the house bots that think."""

    def __init__(
        self,
        folder,
        *flags,
        env=None,
        command=(BULLRING,),
        demo=True,
        quiet=False,
        as_shipped=False,
    ):
        folder.mkdir(exist_ok=True)
        self.folder, self.data = folder, folder / "data"
        self._command = [*command, "up", "--port=0", f"--data={self.data}", *flags]
        self._command += ["--demo"] * demo
        self._quiet = quiet
        self._env = {**os.environ, **(env or {})}
        if demo and not as_shipped and not self.data.exists():
            prepare = [sys.executable, "-m", "tests.support.prepared", "--demo"]
            env = self._env | {"BULLRING_DATA": str(self.data)}
            subprocess.run(prepare, cwd=ROOT, env=env, check=True)

    def __enter__(self):
        with (self.folder / "output").open("w") as output:
            self.process = psutil.Popen(
                self._command,
                cwd=self.folder,
                env=self._env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            eventually(lambda: "Ctrl-C" in self.output or self.process.poll() is not None)
            assert self.process.poll() is None, self.output
        except BaseException:
            self.__exit__()
            raise
        self.url = re.search(r"running at (http://127.0.0.1:\d+)/", self.output)[1]
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGTERM)
        self.process.wait(60)
        if not self._quiet:
            print(self.output)

    @property
    def output(self):
        return (self.folder / "output").read_text()

    def child(self, command):
        """The first supervised process that runs this command."""
        for child in self.process.children():
            with suppress(psutil.Error):
                if command in child.cmdline():
                    return child
        return None

    def get(self, path):
        return httpx.get(self.url + path, trust_env=False, timeout=60)

    def standings(self):
        """By bot; empty while the site is down."""
        with suppress(httpx.TransportError):
            items = self.get("/api/v1/leagues/demo/standings").json()["items"]
            return {item["bot"]: item for item in items}
        return {}

    def games(self):
        return sum(item["games"] for item in self.standings().values())
