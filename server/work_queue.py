"""Fair shares of the event loop, so that no address can slow the others' games.

Work waits here for its turn. One piece begins in each pass of the event loop, from each address in
rotation, so whatever has arrived on the sockets meanwhile is seen in between. The time that a
piece takes is measured, and charged to its address. An address that has used up its budget must
wait to earn more, but only while others need the time: while a move is under way, or the server is
busy. Nothing is ever refused.

The address None stands for one that is exempt. It has no budget, but takes turns like any other.
"""

import asyncio
import types
from collections import deque
from collections.abc import Coroutine, Generator
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from time import perf_counter
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from server.clock import Clock
from server.rate_limit import BucketsByAddress

T = TypeVar("T")

# These are the only two estimates, in milliseconds. They stand for work that we cannot time: in the
# event loop itself, in the store's thread, and in asyncio's TLS.
_COST_OF_A_TURN = 0.1
COST_OF_TLS_HANDSHAKE = 2.0

_BURST_SECONDS = 0.1  # An address can save up this many seconds of its budget.
_LOAD_SECONDS = 0.05  # The load is an average over about this long.
_LOOK_AGAIN = 0.003  # An address that is held back checks this often for spare time.
_FREE = nullcontext()


class WorkQueue:
    """For everything but people's moves: requests, pages, handshakes, and bots."""

    _BUSY = 0.75  # The share of a core from which budgets apply.
    # A piece that waits for the store does most of its work when the answer comes. Without this
    # limit an address could begin hundreds, which would then all hold up one pass of the loop.
    _AT_ONCE = 4

    def __init__(self, ms_per_second: float, clock: Clock) -> None:
        self.moves_under_way = 0  # While there are any, this queue has no spare time.
        self._clock = clock
        self._budgets = BucketsByAddress(ms_per_second, 1 + ms_per_second * _BURST_SECONDS, clock)
        self._running = WeakValueDictionary[str, asyncio.Semaphore]()
        self._waiting: dict[str | None, deque[asyncio.Future[None]]] = {}
        self._ready: deque[str | None] = deque()  # the waiting addresses that may go on
        self._giving: asyncio.Task[None] | None = None
        self._load, self._load_read_at = 0.0, (clock.now(), clock.cpu())

    async def run(self, address: str | None, work: Coroutine[Any, Any, T]) -> T:
        """Wait for a turn, do the work, and charge the address. The work must not call `run`."""
        with closing(work):  # This discards the work if we are cancelled before it has begun.
            if address is None:
                await self.turn(None)
                return await work
            async with self._running.setdefault(address, asyncio.Semaphore(self._AT_ONCE)):
                await self.turn(address)
                return await self._measured(address, work)

    def turn(self, address: str | None) -> asyncio.Future[None]:
        """A future that resolves when the address may do a piece of work."""
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        if address not in self._waiting:
            self._waiting[address] = deque()
            self._line_up(address)
        self._waiting[address].append(turn)
        return turn

    def measuring(self, address: str | None) -> AbstractContextManager[None]:
        """Charge the address for the time of a `with` block, which must not await anything."""
        return _Stopwatch(self, address) if address else _FREE

    def charge(self, address: str | None, milliseconds: float) -> None:
        self._budgets.spend(address, milliseconds)

    def is_over_budget(self, address: str | None) -> bool:
        return self._budgets.wait(address) > 0

    @types.coroutine
    def _measured(self, address: str, work: Coroutine[Any, Any, T]) -> Generator[Any, None, T]:
        """Like `await work`, but it charges for each stretch between two of the work's waits."""
        advance = partial(work.send, None)
        while True:
            try:
                with self.measuring(address):
                    awaited = advance()
            except StopIteration as finished:
                result: T = finished.value
                return result
            try:
                yield awaited
                advance = partial(work.send, None)
            except BaseException as thrown:  # Pass a failure or a cancellation on to the work.
                advance = partial(work.throw, thrown)

    def _line_up(self, address: str | None) -> None:
        wait = self._budgets.wait(address)
        if wait and (self.moves_under_way or self._is_busy()):
            self._clock.call_later(min(wait, _LOOK_AGAIN), partial(self._line_up, address))
            return
        if wait:
            self._budgets.forgive(address)  # Spare time is free, so its debt is written off.
        self._ready.append(address)
        if not self._giving or self._giving.done():
            self._giving = asyncio.create_task(self._give_turns())

    def _is_busy(self) -> bool:
        then, cpu_then = self._load_read_at
        now, cpu = self._load_read_at = self._clock.now(), self._clock.cpu()
        self._load = (self._load * _LOAD_SECONDS + cpu - cpu_then) / (_LOAD_SECONDS + now - then)
        return self._load > self._BUSY

    async def _give_turns(self) -> None:
        while self._ready:
            address = self._ready.popleft()
            turn = self._waiting[address].popleft()
            if not turn.cancelled():
                turn.set_result(None)
                self.charge(address, _COST_OF_A_TURN)
            await asyncio.sleep(0)  # The loop looks at the sockets, and the piece begins.
            if self._waiting[address]:
                self._line_up(address)
            else:
                del self._waiting[address]


class MoveQueue(WorkQueue):
    """For people's moves. An address has a second budget here, and waits only when it is spent.

    So a move never waits behind the pages and replays that its neighbours have asked for.
    """

    _BUSY = 0.85  # This is above WorkQueue's, so that moves get the spare time first.
    _AT_ONCE = 16

    def __init__(self, ms_per_second: float, clock: Clock, ahead_of: WorkQueue) -> None:
        super().__init__(ms_per_second, clock)
        self._others = ahead_of

    async def run(self, address: str | None, work: Coroutine[Any, Any, T]) -> T:
        within_budget = not self.is_over_budget(address)
        self._others.moves_under_way += 1
        self.moves_under_way += within_budget
        try:
            if not within_budget:
                return await super().run(address, work)
            return await (self._measured(address, work) if address else work)
        finally:
            self._others.moves_under_way -= 1
            self.moves_under_way -= within_budget


class _Stopwatch:
    """Times a block by the wall clock, since reading the CPU clock is a slow system call."""

    def __init__(self, queue: WorkQueue, address: str) -> None:
        self._queue, self._address = queue, address

    def __enter__(self) -> None:
        self._began = perf_counter()

    def __exit__(self, *exception: object) -> None:
        self._queue.charge(self._address, (perf_counter() - self._began) * 1000)
