import socket

import pytest

from bullring_referee.sandbox import Build, limits

from .harness import MB, Sleepers, python, require, sh, until


def listing(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*")}


def test_a_build_works_on_a_copy(each):
    (each.folder / "source").write_text("old")
    (each.folder / "source").chmod(0o400)
    script = "echo new >> source; mkdir -p a/b; cp source a/b/c; chmod 4700 a/b/c; echo done"
    build, output = each.build(sh(script))
    assert build == Build(None, "done\n")
    assert listing(output) == {"source", "a", "a/b", "a/b/c"}
    assert (output / "a/b/c").read_text() == "oldnew\n"
    assert (output / "a/b/c").stat().st_mode & 0o7777 == 0o755
    assert listing(each.folder) == {"source"}
    assert (each.folder / "source").read_text() == "old"


def test_a_failed_build_leaves_its_log_and_no_output(either):
    build, output = either.build(sh("touch half; echo broken >&2; exit 2"))
    assert "exit code 2" in build.problem
    assert build.log == "broken\n"
    assert not output.exists()


def test_a_build_has_no_network(bare, sandbox):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = python(f"import socket; socket.create_connection({server.getsockname()})")
        assert "ConnectionRefused" in sandbox.build(connect)[0].log
        assert bare.build(connect)[0].problem is None


@pytest.mark.parametrize("script", ["sleep 60", "while :; do :; done"])
def test_a_slow_build_is_stopped(either, script):
    assert "longer than the 0.1 s" in either.build(sh(script), seconds=0.1)[0].problem


def test_a_hungry_build_is_stopped(each):
    hog = python("import time; held = b'x' * (64 << 20); time.sleep(60)")
    assert "48 MB of memory" in each.build(hog, memory=48 * MB)[0].problem


def test_a_build_leaves_no_process(either):
    sleepers = Sleepers()
    script = f"{sleepers.command} & until grep -qsx sleep /proc/$!/comm; do :; done"
    assert either.build(sh(script))[0].problem is None
    until(lambda: not sleepers.alive())


def test_a_long_log_keeps_both_ends(either):
    log = either.build(sh("echo first; yes | head -c 3000000; echo last"))[0].log
    assert log.startswith("first\n")
    assert log.endswith("last\n")
    assert "left out" in log
    assert len(log) < limits.BUILD_LOG_BYTES + 100


def test_only_regular_files_come_out(either, public_folder):
    (public_folder / "secret").write_text("secret")
    (either.folder / "brought").symlink_to(public_folder / "secret")
    script = f"ln -s {public_folder}/secret file; ln -s {public_folder} dir; mkfifo pipe; touch ok"
    build, output = either.build(sh(script))
    assert build.problem is None
    assert listing(output) == {"ok"}


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("truncate -s 200M a; ln a b", "256 MB of files"),
        ("seq 101 | xargs touch", "100 files"),
        ("mkdir -p $(seq -s / 300)", "path longer"),
    ],
)
def test_an_outsize_result_is_refused(either, monkeypatch, script, complaint):
    monkeypatch.setattr(limits, "BUILD_FILES", 100 if "touch" in script else 1000)
    build, output = either.build(sh(script))
    assert complaint in build.problem
    assert not output.exists()


def test_the_working_copy_fills_up(sandbox, monkeypatch):
    monkeypatch.setattr(limits, "BUILD_BYTES", MB)
    assert "No space left" in sandbox.build(sh("head -c 2M /dev/zero > big"))[0].log


def test_an_unreadable_result_is_never_our_failure(sandbox):
    build, output = sandbox.build(sh("mkdir a; touch a/b; chmod 0 a/b a ."))
    if build.problem:
        assert "cannot be read" in build.problem
    else:  # root reads it anyway
        assert (output / "a/b").stat().st_mode & 0o777 == 0o644


@pytest.mark.parametrize(
    ("name", "source", "build", "run"),
    [
        ("a.cc", '#include <cstdio>\nint main() { puts("moo"); }', "g++ a.cc", "./a.out"),
        (
            "A.java",
            'class A { public static void main(String[] a) { System.out.println("moo"); } }',
            "javac A.java",
            "java A",
        ),
        ("a.js", "console.log('moo')", "node --check a.js", "node a.js"),
    ],
    ids=["c++", "java", "javascript"],
)
def test_the_systems_compilers_build_and_run(each_sandbox, name, source, build, run):
    require(build.split()[0])
    (each_sandbox.folder / name).write_text(source)
    result, each_sandbox.folder = each_sandbox.build(build.split(), memory=512 * MB)
    assert result.problem is None, result.log
    assert each_sandbox.output(run.split(), memory=512 * MB).endswith("moo")
