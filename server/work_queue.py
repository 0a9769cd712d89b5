"""Fair shares of the event loop, so that no address can slow the others' games.

All work but a move waits its turn here. Only a little is let through between two looks at the
sockets, from each address in turn, and an address that has used up its budget waits until it has
earned more. Nothing is refused. Costs are estimates, in milliseconds of CPU on a slow core:
`python -m bench.isolation --players 400` shows what each kind of work takes of one.
"""

import asyncio
from collections import deque
from functools import partial

from server.clock import Clock
from server.rate_limit import BucketsByAddress

_SLICE = 1.0  # for each pass of the event loop
_BURST_SECONDS = 0.1  # the budget that can be saved up, which others would feel as one delay


class WorkQueue:
    def __init__(self, ms_per_second: float, clock: Clock) -> None:
        self._clock = clock
        self._budgets = BucketsByAddress(ms_per_second, 1 + ms_per_second * _BURST_SECONDS, clock)
        self._waiting: dict[str | None, deque[tuple[float, asyncio.Future[None]]]] = {}
        self._ready: deque[str | None] = deque()  # the waiting addresses that have some budget
        self._scheduled = False

    def charge(self, address: str | None, cost: float) -> None:
        """Count work that has not waited."""
        self._budgets.spend(address, cost)

    def is_over_budget(self, address: str | None) -> bool:
        return self._budgets.wait(address) > 0

    def turn(self, address: str | None, cost: float) -> asyncio.Future[None]:
        """Done once the work may begin. The address None has no budget, but waits its turn too."""
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        if address not in self._waiting:
            self._waiting[address] = deque()
            self._line_up(address)
        self._waiting[address].append((cost, turn))
        return turn

    def _line_up(self, address: str | None) -> None:
        if wait := self._budgets.wait(address):
            self._clock.call_later(wait + 0.001, partial(self._line_up, address))
        else:
            self._ready.append(address)
            self._schedule()

    def _schedule(self) -> None:
        if self._ready and not self._scheduled:
            self._scheduled = True
            asyncio.get_running_loop().call_soon(self._release)

    def _release(self) -> None:
        spent = 0.0
        while self._ready and spent < _SLICE:
            address = self._ready.popleft()
            cost, turn = self._waiting[address].popleft()
            if not turn.cancelled():
                turn.set_result(None)
                self.charge(address, cost)
                spent += cost
            if self._waiting[address]:
                self._line_up(address)
            else:
                del self._waiting[address]
        self._scheduled = False
        self._schedule()
