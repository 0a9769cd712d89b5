import os
import signal
import subprocess
import sys

import pytest

from ladri.processes.watchdog import watched

pytestmark = pytest.mark.skipif(os.name != "posix", reason="its programs are shell scripts")


def watch(script):
    command = watched("sh", "-c", script)
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


@pytest.mark.parametrize(
    "script",
    [
        "sh -c 'echo up; sleep 600'; true",
        pytest.param(
            "(setsid sh -c 'echo up; sleep 600' &); sleep 600",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux finds a daemon"),
        ),
        pytest.param("trap '' TERM; echo up; sleep 600", marks=pytest.mark.slow),
    ],
    ids=["wrapper", "daemon", "stubborn"],
)
def test_all_that_a_program_started_ends_when_the_input_closes(script):
    with watch(script) as watching:
        assert watching.stdout.readline() == b"up\n"
        # The output ends only when every process that holds it has gone.
        assert watching.communicate(timeout=60)[0] == b""


@pytest.mark.parametrize(("end", "status"), [("exit 7", 7), ("kill $$", 128 + signal.SIGTERM)])
def test_a_program_that_exits_leaves_nothing_behind_and_its_status_is_passed_on(end, status):
    with watch(f"sleep 600 & {end}") as watching:
        assert watching.stdout.read() == b""
        assert watching.wait() == status
