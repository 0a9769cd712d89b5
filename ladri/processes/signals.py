"""SIGTERM and a closed terminal stop a command as tidily as Ctrl-C does."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress


def run_until_signalled(work: Callable[[], Awaitable[None]]) -> None:
    """A signal cancels the work. This then raises KeyboardInterrupt or CancelledError."""

    async def main() -> None:
        if task := asyncio.current_task():
            for number in _endings():
                with suppress(RuntimeError):  # only the main thread may have handlers
                    asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        await work()

    asyncio.run(main())


def interrupt_on_any_signal() -> None:
    """For a command with no event loop of its own: each of the three raises KeyboardInterrupt."""
    for number in (signal.SIGINT, *_endings()):
        signal.signal(number, signal.default_int_handler)


def _endings() -> list[signal.Signals]:
    """Without those that are ignored, as SIGHUP is under nohup."""
    numbers = [] if sys.platform == "win32" else [signal.SIGTERM, signal.SIGHUP]
    return [number for number in numbers if signal.getsignal(number) is not signal.SIG_IGN]
