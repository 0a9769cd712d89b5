"""A server as a process of its own: its event loop, signals and memory."""

import asyncio
import gc
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from server.gateway.server import running
from server.gateway.settings import Settings
from server.monitoring import log, type_and_place

# Even a young collection stops a server of 10,000 players for a tenth of a second or more. So the
# collector's threshold grows with the connections, to stay above the objects that they need.
_LEAST_GC_THRESHOLD, _GC_THRESHOLD_PER_CONNECTION = 50_000, 200


def run(settings: Settings, on_ready: Callable[[str], None]) -> None:
    """Serve until SIGTERM or Ctrl-C. `on_ready` gets the server's URL. Raises CannotStart."""
    with asyncio.Runner(loop_factory=_fastest_loop) as runner:
        runner.run(_serve(settings, on_ready))


async def _serve(settings: Settings, on_ready: Callable[[str], None]) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    loop.set_exception_handler(_report)
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with running(settings) as server:
        gc.freeze()  # No collection need look at the modules again.
        on_ready(server.url)
        while not stop.is_set():
            threshold = max(_LEAST_GC_THRESHOLD, _GC_THRESHOLD_PER_CONNECTION * server.connections)
            gc.set_threshold(threshold, 2, 2)
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), 1)
        log.info("stopping: clients are told to resume")


def _fastest_loop() -> asyncio.AbstractEventLoop:
    with suppress(ImportError):
        import uvloop

        return uvloop.new_event_loop()
    return asyncio.new_event_loop()


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Log one line. asyncio's own handler would print objects that may hold secrets."""
    problem = context.get("exception")
    if not isinstance(problem, ConnectionError):
        cause = type_and_place(problem) if problem else "unknown"
        log.error("the event loop hit a fault: %s", cause)
