"""SIGTERM and a closed terminal stop a command as tidily as Ctrl-C does."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress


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
