"""Run a program for as long as standard input stays open: python -P watchdog.py PROGRAM...

The system closes that pipe however its writer dies. When it closes, or when the program exits,
every process that the program started is ended too. The exit status is the program's, or, as in
a shell, 128 plus the number of the signal that ended it.
"""

import ctypes
import os
import signal
import subprocess
import sys
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

import psutil

_GRACE_SECONDS = 3.0  # between asking a process to end and killing it
_CANNOT_RUN = 126  # a shell's status for the same failure
_PR_SET_CHILD_SUBREAPER = 36


def watched(*command: str) -> list[str]:
    """The command under the watchdog. Start it in a new session, so that Ctrl-C is left to you."""
    return [sys.executable, "-P", __file__, *command]


def main() -> int:
    if sys.platform == "linux":
        # Adopt orphaned processes, so that even a daemon can be found and ended.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    stop = SimpleQueue[object]()
    signal.signal(signal.SIGTERM, lambda number, _: stop.put(number))
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows sends Ctrl-C to a whole console.
    try:
        program = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, start_new_session=True)
    except OSError as problem:
        print(f"cannot run {sys.argv[1]}: {problem.strerror}", file=sys.stderr)
        return _CANNOT_RUN
    Thread(target=lambda: stop.put(os.read(0, 1)), daemon=True).start()
    Thread(target=lambda: stop.put(program.wait()), daemon=True).start()
    stop.get()
    _end_descendants()
    if sys.platform not in ("linux", "win32"):
        # macOS cannot adopt orphans, so kill the program's process group, which has them.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(program.pid, signal.SIGKILL)
    status = program.wait()
    return status if status >= 0 else 128 - status


def _end_descendants() -> None:
    # The last pass is for any process that was started during the one before it.
    for end in (psutil.Process.terminate, psutil.Process.kill, psutil.Process.kill):
        if not (descendants := psutil.Process().children(recursive=True)):
            return
        for process in descendants:
            with suppress(psutil.Error):
                end(process)
        psutil.wait_procs(descendants, _GRACE_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
