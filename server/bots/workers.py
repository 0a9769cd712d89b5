"""The processes in which bots think."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")


class Workers(ProcessPoolExecutor):
    """In the background, they yield to their parent and leave Ctrl-C to it.

    Otherwise Ctrl-C ends them at once.
    """

    def __init__(self, size: int, in_background: bool) -> None:
        super().__init__(size, multiprocessing.get_context("spawn"), _prepare, (in_background,))

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        """This may start a worker, which Ctrl-C would give a traceback while it is importing."""
        _hold_interrupts(True)
        try:
            return super().submit(fn, *args, **kwargs)
        finally:
            _hold_interrupts(False)


def _hold_interrupts(held: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if held else signal.SIG_UNBLOCK, [signal.SIGINT])


def _prepare(in_background: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN if in_background else signal.SIG_DFL)
    _hold_interrupts(False)
    if in_background and sys.platform != "win32":
        os.nice(10)
    Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    """A pool's worker would otherwise wait for ever once its parent had been killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
