"""What a guest cannot use up. Each guest stops by itself a little beyond the cap."""

import pytest

from bullring_referee.sandbox import Exit, limits

from .harness import MB, python, sh, until

HOGS = {
    "heap": "held = b'x' * (64 << 20)",
    "shared mapping": """
        held = mmap.mmap(-1, 64 << 20)
        for page in range(0, len(held), 4096):
            held[page] = 1
    """,
    "children": """
        os.fork(), os.fork()
        held = b'x' * (16 << 20)
    """,
}
IMPORTS = "import mmap, os, time"


@pytest.mark.parametrize("hog", HOGS)
def test_too_much_memory_ends_the_guest(each, hog):
    ending, _ = each.run(python(IMPORTS, HOGS[hog], "time.sleep(60)"), memory=48 * MB)
    assert ending.out_of_memory


def test_memory_within_the_cap_is_left_alone(each):
    code = "held = b'x' * (32 << 20); os.fork(); os.fork(); print('held'); time.sleep(60)"
    guest, log = each.start(python(IMPORTS, code), memory=80 * MB)
    until(lambda: log.text.count("held") == 4 or guest.poll())
    assert guest.poll() is None, "pages shared by a fork count once"


def test_scratch_files_count_as_memory(each_sandbox):
    script = "head -c 30M /dev/zero > /tmp/a; head -c 30M /dev/zero > /dev/shm/a; sleep 60"
    assert each_sandbox.run(sh(script), memory=48 * MB)[0].out_of_memory


def test_empty_files_count_as_memory(each_sandbox):
    script = "cd /tmp; seq 30000 | xargs touch; sleep 60"
    assert each_sandbox.run(sh(script), memory=12 * MB)[0].out_of_memory


def test_killing_itself_is_not_running_out_of_memory(each):
    assert each.run(sh("kill -KILL $$"))[0] == Exit(signal=9)


def test_the_fallback_refuses_a_vast_allocation_outright(harness):
    reserve = python("import mmap; mmap.mmap(-1, 1 << 30, mmap.MAP_PRIVATE)")
    assert harness("bare").succeeds(reserve, memory=48 * MB)
    assert "Cannot allocate" in harness("fallback").run(reserve, memory=48 * MB)[1]


def count_until_refused(action, most):
    return python(f"""
        import os, threading, time
        count = 0
        try:
            for count in range({most + 1}):
                {action}
        except (OSError, RuntimeError):
            pass
        print(count, "made")
        time.sleep(60)
    """)


def made(harness, command):
    return int(harness.start_until("made", command)[1].text.split()[0])


@pytest.mark.parametrize(
    "action",
    [
        "os.posix_spawnp('sleep', ['sleep', '60'], os.environ)",
        "threading.Thread(target=time.sleep, args=[60]).start()",
    ],
    ids=["processes", "threads"],
)
def test_each_guest_has_its_own_process_cap(bare, each_sandbox, action):
    command = count_until_refused(action, limits.PROCESSES + 5)
    assert made(bare, command) > limits.PROCESSES
    for _ in range(2):
        assert limits.PROCESSES - 5 < made(each_sandbox, command) < limits.PROCESSES


def test_open_files_are_capped(bare, sandbox):
    command = count_until_refused("os.dup(1)", limits.OPEN_FILES + 5)
    assert made(sandbox, command) < limits.OPEN_FILES < made(bare, command)


@pytest.mark.parametrize(
    ("folder", "size"),
    [
        ("/tmp", limits.SCRATCH_BYTES),
        ("/dev/shm", limits.SCRATCH_BYTES),
        ("/run/bot", limits.SOCKET_FOLDER_BYTES),
    ],
)
def test_scratch_folders_fill_up(sandbox, folder, size):
    script = f"fallocate -l {size} {folder}/a && echo full && fallocate -l 1 {folder}/b"
    _, log = sandbox.run(sh(script))
    assert "full" in log
    assert "No space left" in log


def test_the_peak_of_memory_is_known_after_the_guest_has_ended(each):
    script = """
        import time
        ballast = b"x" * (80 << 20)
        print("full")
        time.sleep(120)
    """
    guest, _ = each.start_until("full", python(script))
    guest.close()
    assert 80 * MB <= guest.peak_memory_bytes() < 130 * MB
