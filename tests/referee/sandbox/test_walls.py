"""What a sandboxed guest cannot reach. Where it can, a test shows that a bare guest does."""

import os
import socket
import sysconfig
from pathlib import Path

import psutil
import pytest

from bullring_referee.sandbox import Bubblewrap, Exit, Runtime, default_runtime

from .harness import LISTEN, Sleepers, python, sh, until


def assert_only_bare_can(command, bare, sandbox):
    assert bare.succeeds(command)
    assert sandbox.run(command)[0] == Exit(code=1)


def test_the_hosts_ports_are_out_of_reach(bare, sandbox):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket; socket.create_connection({server.getsockname()})"
        assert_only_bare_can(python(code), bare, sandbox)


def test_the_hosts_abstract_sockets_are_out_of_reach(bare, sandbox):
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("")
        server.listen()
        code = f"import socket; socket.socket(socket.AF_UNIX).connect({server.getsockname()!r})"
        assert_only_bare_can(python(code), bare, sandbox)


def test_the_sandbox_has_a_loopback_of_its_own(sandbox):
    code = """
        import socket
        server = socket.create_server(("localhost", 0))
        socket.create_connection(server.getsockname())
        print([name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))])
    """
    assert sandbox.output(python(code)) == "[]"


def test_the_hosts_files_are_out_of_sight(bare, sandbox, public_folder):
    assert_only_bare_can(["test", "-e", str(public_folder)], bare, sandbox)
    assert_only_bare_can(["test", "-e", __file__], bare, sandbox)


def test_the_hosts_processes_are_out_of_sight(bare, sandbox):
    assert_only_bare_can(["test", "-e", f"/proc/{os.getpid()}"], bare, sandbox)


def test_the_workers_environment_is_out_of_sight(bare, sandbox, monkeypatch):
    monkeypatch.setenv("PLANTED", "by-the-test")
    search = sh("cat /proc/$$/environ /proc/$PPID/environ | grep -q by-the-test")
    assert_only_bare_can(search, bare, sandbox)


def test_the_guest_inherits_only_its_three_streams(sandbox):
    assert sandbox.output(sh("ls /proc/$$/fd; true")).split() == ["0", "1", "2"]
    assert sandbox.output(["readlink", "/proc/self/fd/0"]) == "/dev/null"


def test_the_platforms_libraries_cannot_be_imported(bare, sandbox):
    assert_only_bare_can(python("import django"), bare, sandbox)
    assert_only_bare_can(python("import bullring_referee"), bare, sandbox)


def test_the_interpreters_own_site_packages_look_empty(sandbox):
    base = {"base": sysconfig.get_config_var("installed_base")}
    folders = [
        sysconfig.get_path("purelib", "posix_prefix", base),
        "/usr/lib/python3/dist-packages",
    ]
    code = f"import glob; print([f for folder in {folders} for f in glob.glob(folder + '/*')])"
    assert sandbox.output(python(code)) == "[]"


def test_private_folders_inside_a_mount_look_empty(sandbox, public_folder):
    for name in ("data", "lib/python3.11/site-packages", "open"):
        (public_folder / name).mkdir(parents=True)
        (public_folder / name / "file").touch()
    usual = default_runtime()
    runtime = Runtime(usual.python, [*usual.mounts, public_folder])
    sandbox.launcher = Bubblewrap(hidden=[public_folder / "data"])
    found = sandbox.output(["find", str(public_folder), "-type", "f"], runtime=runtime)
    assert found == str(public_folder / "open/file")


def test_libraries_load_from_bytecode(sandbox):
    code = """
        import importlib.machinery
        def refuse(self, data, path, **options):
            raise SystemExit(path + " had to be compiled")
        importlib.machinery.SourceFileLoader.source_to_code = refuse
        import grpc, numpy, google.protobuf.message
    """
    sandbox.output(python(code))


def test_only_the_scratch_folders_are_writable(bare, sandbox):
    assert_only_bare_can(["touch", "file"], bare, sandbox)
    mounts = [line.split() for line in sandbox.output(["cat", "/proc/mounts"]).splitlines()]
    writable = {path for _, path, _, options, *_ in mounts if options.startswith("rw")}
    devices = {f"/dev/{name}" for name in ("null", "zero", "full", "random", "urandom", "tty")}
    assert writable - devices - {"/dev/pts"} == {"/tmp", "/dev/shm", "/run/bot"}


def test_bots_share_nothing_and_keep_nothing(sandbox):
    leave = sh("touch /tmp/a /dev/shm/a /run/bot/a && echo left && sleep 60")
    look = ["find", "/tmp/a", "/dev/shm/a", "/run/bot/a"]
    first, _ = sandbox.start_until("left", leave)
    assert sandbox.run(look)[1].count("No such file") == 3
    first.close()
    assert sandbox.run(look)[1].count("No such file") == 3


def test_the_guest_is_never_root_to_the_host(sandbox):
    sleepers = Sleepers()
    sandbox.start(sh(sleepers.command))
    [process] = until(sleepers.alive)
    assert 0 not in (*process.uids(), *process.gids())
    status = Path(f"/proc/{process.pid}/status").read_text()
    assert "CapPrm:\t0000000000000000" in status
    assert "NoNewPrivs:\t1" in status


def test_starting_a_guest_changes_none_of_our_mounts(sandbox):
    before = psutil.disk_partitions(all=True)
    sandbox.start(["sleep", "60"])
    assert psutil.disk_partitions(all=True) == before


@pytest.mark.parametrize(
    "call",
    [
        "memfd_create(b'x', 0)",
        "unshare(0)",
        "process_vm_readv(os.getpid(), None, 0, None, 0, 0)",
        "shmget(0, 0, 0)",
        "setpriority(0, 0, 19)",
        "socket(999, 1, 0)",
    ],
)
def test_seccomp_refuses(bare, sandbox, call):
    code = f"""
        import ctypes, errno, os
        ctypes.CDLL(None, use_errno=True).{call}
        raise SystemExit(ctypes.get_errno() == errno.EPERM)
    """
    assert_only_bare_can(python(code), bare, sandbox)


def test_a_link_in_place_of_the_socket_is_not_followed(bare, sandbox, public_folder):
    with socket.socket(socket.AF_UNIX) as ours:
        ours.bind(str(public_folder / "socket"))
        ours.listen()
        swap = python(LISTEN, f"os.symlink({ours.getsockname()!r}, path); time.sleep(60)")
        guest, log = sandbox.start(swap)
        until(lambda: guest.address() or guest.poll())
        guest.close()
        assert guest.address() is None
        assert "not a socket" in log.text
        assert until(bare.start(swap)[0].address)


def test_the_address_stays_with_the_first_socket(sandbox):
    code = """
        server.bind(path)
        server.listen()
        server.accept()
        os.unlink(path)
        os.symlink("/nowhere", path)
        print("swapped")
        server.accept()[0].send(b"first")
    """
    guest, log = sandbox.start(python(LISTEN, code))
    address = until(guest.address)
    until(lambda: "swapped" in log.text)
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(address.removeprefix("unix:"))
        assert client.recv(5) == b"first"


def test_a_socket_that_accepts_nothing_is_no_address(sandbox):
    code = "server.bind(path); print('bound'); time.sleep(60)"
    guest, _ = sandbox.start_until("bound", python(LISTEN, code))
    assert guest.address() is None


def test_a_guest_cannot_pass_for_a_broken_sandbox(sandbox):
    script = "chmod 0 /run/bot /tmp; echo 'bwrap: Creating new namespace failed' >&2; exit 1"
    guest, _ = sandbox.start(sh(script))
    assert until(lambda: guest.address() or guest.poll()) == Exit(code=1)


def test_the_programs_variables_do_not_touch_the_set_up(sandbox):
    assert sandbox.run(["true"], env={"PATH": "/nowhere"})[0] == Exit(code=127)
