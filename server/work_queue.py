"""Fair shares of the event loop, so that no address can slow the others' games.

Work waits here for its turn. One piece begins in each pass of the event loop, from each address in
rotation, so whatever has arrived on the sockets meanwhile is seen in between. The time that a piece
takes is measured, and charged to its address. An address that has used up its budget waits to earn
more, unless there is spare time, which is free. Nothing is ever refused.

On a quiet server, all the time between moves is spare, so a class behind one address can use it. On
a busy one none is: whatever filled the gaps would delay the next move.

The address None stands for one that is exempt. It has no budget, but takes turns like any other.
"""

import asyncio
import types
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Coroutine, Generator
from contextlib import AbstractAsyncContextManager, AbstractContextManager, closing, nullcontext
from functools import partial
from math import inf
from time import perf_counter
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from server.clock import Clock
from server.rate_limit import BucketsByAddress

T = TypeVar("T")

# Estimates, in milliseconds, for the work that we cannot time.
_COST_OF_A_TURN = 0.1  # in the event loop itself
_COST_OF_A_WAIT = 0.4  # in the store, which is what work waits for
COST_OF_A_SOCKET = 0.9  # to accept it, and to close it
COST_OF_TLS_HANDSHAKE = 2.0

_BURST_SECONDS = 0.1  # An address can save up this many seconds of its budget.
_BUSY_MOVES, _BUSY_SECONDS = 50, 0.5  # A server is busy with this many moves in this time.
_LOOK_AGAIN = 0.003  # An address that is held back checks this often whether it may go on.
# A piece that waits for the store does most of its work when the answer comes. Without a limit on
# those under way, an address could begin hundreds, which would all hold up one pass.
_AT_ONCE = 4
_FREE = nullcontext()


class Queue(ABC):
    def __init__(self, ms_per_second: float, clock: Clock) -> None:
        self.under_way = 0  # pieces that have begun, and not yet ended
        self._clock = clock
        self._budgets = BucketsByAddress(ms_per_second, 1 + ms_per_second * _BURST_SECONDS, clock)
        self._places = WeakValueDictionary[str, asyncio.Semaphore]()
        self._waiting: dict[str | None, deque[asyncio.Future[None]]] = {}
        self._ready: deque[str | None] = deque()  # the waiting addresses that may go on
        self._giving: asyncio.Task[None] | None = None

    async def run(self, address: str | None, work: Coroutine[Any, Any, T]) -> T:
        """Wait for a turn, do the work, and charge the address. The work must not call `run`."""
        with closing(work):  # This discards the work if we are cancelled before it has begun.
            async with self._place_for(address):
                await self.turn(address)
                return await self._do(address, work)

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

    @abstractmethod
    def has_spare_time(self) -> bool: ...

    def _place_for(self, address: str | None) -> AbstractAsyncContextManager[None]:
        if address is None:
            return _FREE
        return self._places.setdefault(address, asyncio.Semaphore(_AT_ONCE))

    async def _do(self, address: str | None, work: Coroutine[Any, Any, T]) -> T:
        self.under_way += 1
        try:
            return await (self._measured(address, work) if address else work)
        finally:
            self.under_way -= 1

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
            self.charge(address, _COST_OF_A_WAIT)
            try:
                yield awaited
                advance = partial(work.send, None)
            except BaseException as thrown:  # Pass a failure or a cancellation on to the work.
                advance = partial(work.throw, thrown)

    def _line_up(self, address: str | None) -> None:
        if self.is_over_budget(address):
            if not self.has_spare_time():
                self._clock.call_later(_LOOK_AGAIN, partial(self._line_up, address))
                return
            self._budgets.forgive(address)
        self._ready.append(address)
        if not self._giving or self._giving.done():
            self._giving = asyncio.create_task(self._give_turns())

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


class MoveQueue(Queue):
    """For people's moves, which wait only once their address has spent its budget for moves.

    So a move never waits behind the pages and replays that its neighbours have asked for.
    """

    def __init__(self, ms_per_second: float, clock: Clock) -> None:
        super().__init__(ms_per_second, clock)
        self._latest = deque([-inf], maxlen=_BUSY_MOVES)  # the times of moves within a budget

    async def run(self, address: str | None, work: Coroutine[Any, Any, T]) -> T:
        if self.is_over_budget(address):
            return await super().run(address, work)
        self._latest.append(self._clock.now())
        return await self._do(address, work)

    def has_spare_time(self) -> bool:
        return self._clock.now() - self._latest[0] > _BUSY_SECONDS


class WorkQueue(Queue):
    """For everything but people's moves: requests, pages, handshakes, and bots."""

    def __init__(self, ms_per_second: float, clock: Clock) -> None:
        super().__init__(ms_per_second / 2, clock)
        self.moves = MoveQueue(ms_per_second / 2, clock)

    def has_spare_time(self) -> bool:
        return self.moves.has_spare_time() and not self.moves.under_way


class _Stopwatch:
    """Times a block by the wall clock, since reading the CPU clock is a slow system call."""

    def __init__(self, queue: Queue, address: str) -> None:
        self._queue, self._address = queue, address

    def __enter__(self) -> None:
        self._began = perf_counter()

    def __exit__(self, *exception: object) -> None:
        self._queue.charge(self._address, (perf_counter() - self._began) * 1000)
