"""For the processes in which bots think."""

import multiprocessing
import os
from threading import Thread


def die_with_parent() -> None:
    """A pool's worker would otherwise wait for ever once its parent had been killed."""

    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    Thread(target=wait, daemon=True).start()
