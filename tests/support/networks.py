"""Network namespaces of a test's own, which reach nothing but each other. They need root."""

import ctypes
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tests.support.commands import program

NEAR, FAR = "10.200.0.1", "10.200.0.2"
_CLONE_NEWNET = 0x40000000


def in_a_network_of_its_own(body):
    """A namespace belongs to a thread, and to the processes that the thread starts."""
    if os.geteuid() != 0:
        pytest.skip("only root can make network namespaces")

    def enter():
        assert ctypes.CDLL(None).unshare(_CLONE_NEWNET) == 0
        ip("link set lo up")
        return body()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(enter).result()


@contextmanager
def another_machine(*masked):
    """Yields the start of a command that runs at FAR, where these folders look empty."""
    masks = "".join(f"mount -t tmpfs none {folder} && " for folder in masked)
    command = ["unshare", "--net", "--mount", "sh", "-c", f"{masks} echo ready && exec cat"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        there = [program("nsenter"), f"--target={holder.pid}", "--net", "--mount"]
        ip(f"link add near type veth peer name far netns {holder.pid}")
        for name, address, prefix in ("near", NEAR, []), ("far", FAR, there):
            ip(f"address add {address}/24 dev {name}", prefix)
            ip(f"link set {name} up", prefix)
        yield there


def ip(words, prefix=()):
    subprocess.run([*prefix, program("ip"), *words.split()], check=True)
