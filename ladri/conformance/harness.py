"""What every scene has: a server, and a table for the client and one rival."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from client_cli.connection import Connection
from client_cli.invite import Invite
from ladri.conformance.proxy import Proxy
from ladri.processes.client_process import STARTING_SECONDS, ClientProcess
from protocol.actions import Action, make_action
from protocol.server_messages import State
from server.gateway.server import running
from server.gateway.settings import Settings

RIVAL, CLIENT = 0, 1

_SERVER_SECONDS = 60.0
# Robbing comes last, so that only the scene about the rekey asks the client for one.
_PREFERRED = ("stash", "upgrade", "sell", "take", "examine", "train")


class SceneFailed(Exception):
    """The client did not do what the scene asks."""


class Harness:
    """The rival moves only when a scene lets it, so a scene knows what is in flight."""

    rival: Connection

    def __init__(self, command: Sequence[str], folder: Path, patience: float) -> None:
        self._changed = asyncio.Event()
        self.proxy = Proxy(self._changed.set)
        self.client: ClientProcess | None = None
        self.patience = patience
        self._command = command
        self._folder = folder
        self._running = AsyncExitStack()
        self._exit: asyncio.Task[int] | None = None

    @property
    def state(self) -> State:
        """The game as the rival sees it, which no fault of the client's link can touch."""
        assert self.rival.state
        return self.rival.state

    @property
    def status(self) -> int | None:
        """The client's exit status, once it has one."""
        return self.client.process.returncode if self.client else None

    async def begin(self) -> None:
        """Make the table, start the client, and wait for the deal."""
        url = await self._start_server()
        await self._seat_rival(await Connection.create(url, "The Inspector", 2))
        await self.proxy.open(url)
        invite = Invite(f"ws://127.0.0.1:{self.proxy.port}", self.rival.invite.code)
        self.client = ClientProcess(self._command, str(invite), self._folder / "output")
        self._exit = asyncio.create_task(asyncio.to_thread(self.client.process.wait))
        self._exit.add_done_callback(lambda _: self._changed.set())
        await self.until(
            lambda: self.rival.state and self.proxy.seated,
            "join the table",
            max(self.patience, STARTING_SECONDS),
        )

    async def end(self) -> None:
        if self.client and self._exit:
            self.client.end()
            await self._exit
        self.proxy.cut()
        await self.proxy.close()
        await self._running.aclose()

    async def restart(self, outage: float) -> None:
        """Stop the server, leave its port closed for a while, and start it on the same database."""
        self.proxy.note("the server shuts down")
        await self.proxy.close()
        await self._running.aclose()
        await asyncio.sleep(outage)
        url = await self._start_server()
        invite, token = Invite(url, self.rival.invite.code), self.rival.token or ""
        await self._seat_rival(await Connection.resume(invite, token))
        await self.proxy.open(url)
        self.proxy.note("the server is back")
        await self.within(_SERVER_SECONDS, lambda: self.rival.state)

    async def until(self, done: Callable[[], object], task: str, seconds: float = 0) -> None:
        """Wait for the client to do its task. The scene fails if it errs, exits or is late."""
        seconds = seconds or self.patience
        if not await self.within(seconds, lambda: done() or self._gone()):
            raise SceneFailed(f"it did not {task} within {seconds:g} s")
        if not done():
            raise SceneFailed(f"it exited with status {self.status}, when it was to {task}")

    async def within(self, seconds: float, done: Callable[[], object]) -> bool:
        """Whether it comes true in that time. Raises SceneFailed if the client errs meanwhile."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not self.proxy.complaint and not done():
                    self._changed.clear()
                    await self._changed.wait()
        if self.proxy.complaint:
            raise SceneFailed(self.proxy.complaint)
        return bool(done())

    async def play(self, turns: int) -> None:
        """Let the client play these turns, and leave it up to date and waiting for the rival."""
        for _ in range(turns):
            await self.rival_plays()
            while self.state["view"]["to_act"] == CLIENT:
                await self.step_passes(self.state["step"], "make a move")
        step = self.state["step"]
        await self.until(
            lambda: self.proxy.state and self.proxy.state["step"] == step, "keep reading"
        )

    async def rival_plays(self) -> None:
        """Let the rival move until the client must decide."""
        while offers := self.state["offers"]:
            liked = [offer for kind in _PREFERRED for offer in offers if offer["kind"] == kind]
            offer = (liked or offers)[0]
            cards = offer["options"].get("card")
            best = {"card": max(cards, key=lambda c: self.rival.cards[c]["value"])} if cards else {}
            await self.rival_acts(make_action(offer, best))

    async def rival_acts(self, action: Action) -> None:
        step = self.state["step"]
        await self.rival.act(step, action)
        await self.within(_SERVER_SECONDS, lambda: self.state["step"] > step)

    async def step_passes(self, step: int, task: str) -> None:
        await self.until(lambda: self.state["step"] > step, task)

    def _gone(self) -> bool:
        """Whether it has exited early. At the end it may be gone before the rival hears."""
        told_result = self.proxy.state and self.proxy.state["result"]
        return self.status is not None and not told_result

    async def _start_server(self) -> str:
        settings = Settings(db=str(self._folder / "tables.db"), host="127.0.0.1", port=0)
        return (await self._running.enter_async_context(running(settings))).url

    async def _seat_rival(self, rival: Connection) -> None:
        async def listen() -> None:
            async for _ in rival:
                self._changed.set()

        self.rival = rival
        listening = asyncio.create_task(listen())
        self._running.push_async_callback(asyncio.wait, [listening])
        self._running.push_async_callback(rival.close)
