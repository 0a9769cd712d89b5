"""A server in a process of its own, so that it can be killed, on a clock that a test moves."""

import asyncio
import json
import sys

from server.gateway.server import running
from server.gateway.settings import Settings
from server.tables.registry import _BETWEEN_CLOCK_SWEEPS
from tests.clock import FakeClock
from tests.wire import until


class TimedNode:
    def __init__(self, db):
        self._db, self._process, self.url = db, None, None

    async def start(self, time):
        command = sys.executable, "-m", __name__, str(self._db), str(time)
        pipe = asyncio.subprocess.PIPE
        self._process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
        self.url = json.loads(await self._process.stdout.readline())

    async def advance(self, seconds):
        """Returns the notices that it has sent since the last call, once its sweep is done."""
        self._process.stdin.write(b"%d\n" % seconds)
        return json.loads(await self._process.stdout.readline())

    async def kill(self):
        if self.url:
            self.url = None
            self._process.kill()
            await self._process.wait()


async def _serve(db, time):
    clock, notices = FakeClock(), []
    clock.time = float(time)
    settings = Settings(db=db, host="127.0.0.1", port=0, bot_delay=0, ping_interval=10**9)

    async def report(answer):
        await until(lambda: any(t.at == clock.time + _BETWEEN_CLOCK_SWEEPS for t in clock.timers))
        print(json.dumps(answer), flush=True)

    async with running(settings, clock) as server:
        server.node.notices.send = lambda player, kind, *rest: notices.append(kind)
        await report(server.url)
        while line := await asyncio.to_thread(sys.stdin.readline):
            clock.advance(int(line))
            await report(notices)
            notices.clear()


if __name__ == "__main__":
    asyncio.run(_serve(*sys.argv[1:]))
