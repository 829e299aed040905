"""A bot served on loopback, with its own certificate for `localhost` and the token "secret"."""

import os
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

from tests.support.commands import eventually, program
from tests.support.servers import free_port, listens


@contextmanager
def remote_bot(folder, text):
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert"
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    openssl = [program("openssl"), *options.split(), *names]
    subprocess.run(openssl, cwd=folder, check=True, capture_output=True)
    (folder / "bot.py").write_text(text)
    port = free_port()
    env = {
        "BULLRING_LISTEN": f"127.0.0.1:{port}",
        "BULLRING_TOKEN": "secret",
        "BULLRING_TLS_CERT": "cert",
        "BULLRING_TLS_KEY": "key",
    }
    command = [sys.executable, "-m", "bullring", "bot.py"]
    with subprocess.Popen(command, cwd=folder, env={**os.environ, **env}) as bot:
        try:
            eventually(lambda: listens(port))
            yield SimpleNamespace(port=port, roots=(folder / "cert").read_bytes())
        finally:
            bot.kill()
