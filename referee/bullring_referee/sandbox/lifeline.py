"""A script that clears up after a bare guest if the referee is killed before it can.

Arguments: the guest's process id, and its scratch folder. The referee holds our input open.
"""

import sys


def _clear_up(pid: int, scratch: str) -> None:
    # Imported late, because nearly every lifeline is dismissed without getting here.
    import contextlib
    import os
    import shutil
    import signal

    import psutil

    doomed = []
    with contextlib.suppress(psutil.Error):
        guest = psutil.Process(pid)
        # The guest is older than we are. Anything younger has only inherited its number.
        if guest.create_time() > psutil.Process().create_time():
            return shutil.rmtree(scratch, ignore_errors=True)
        doomed = [guest, *guest.children(recursive=True)]
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
    for process in doomed:
        with contextlib.suppress(psutil.Error):
            process.kill()
    return shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    sys.stdin.buffer.read()
    _clear_up(int(sys.argv[1]), sys.argv[2])
