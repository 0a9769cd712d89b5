import multiprocessing
import os
import signal
import sys

import pytest

from server.bots.workers import Workers


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_background_worker_is_deaf_to_ctrl_c_from_its_first_moment(capfd):
    others = set(multiprocessing.active_children())
    with Workers(1, in_background=True) as pool:
        answer = pool.submit(abs, -7)
        (worker,) = set(multiprocessing.active_children()) - others
        os.kill(worker.pid, signal.SIGINT)
        assert answer.result() == 7
    assert capfd.readouterr().err == ""
