"""The processes in which bots think."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from threading import Thread


def new_pool(size: int, in_background: bool) -> ProcessPoolExecutor:
    """Give it work inside `starting_workers`.

    In the background, workers yield to their parent and leave Ctrl-C to it. Otherwise Ctrl-C ends
    them at once.
    """
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(size, context, _prepare, (in_background,))


@contextmanager
def starting_workers() -> Iterator[None]:
    """Hold back Ctrl-C, which would get a traceback from a worker that is still importing."""
    _hold_interrupts(True)
    try:
        yield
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
