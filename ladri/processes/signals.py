"""SIGTERM and a closed terminal stop a command as tidily as Ctrl-C does."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress


def run_until_signalled(work: Callable[[], Awaitable[None]]) -> None:
    """A signal cancels the work. This then raises KeyboardInterrupt or CancelledError."""

    async def main() -> None:
        if sys.platform != "win32" and (task := asyncio.current_task()):
            for number in (signal.SIGTERM, signal.SIGHUP):
                if signal.getsignal(number) is signal.SIG_IGN:  # as under nohup
                    continue
                with suppress(RuntimeError):  # only the main thread may have handlers
                    asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        await work()

    asyncio.run(main())


@contextmanager
def signals_deferred() -> Iterator[None]:
    """Signal handlers run only after the block. A signal mask would pass to child processes."""
    caught: list[int] = []
    handled = [number for number in signal.Signals if callable(signal.getsignal(number))]
    usual = {n: signal.signal(n, lambda number, _: caught.append(number)) for n in handled}
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
        for received in caught:
            signal.raise_signal(received)
