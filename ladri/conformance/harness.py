"""A real server, and a table there for somebody's client, whose rivals are played by the caller."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from client_cli.connection import Connection
from client_cli.invite import Invite
from ladri.conformance.proxy import Proxy
from ladri.processes.client_process import ClientProcess
from protocol.actions import Action, make_action
from protocol.errors import Refused
from protocol.server_messages import State
from server.game.deck import Deck
from server.gateway.server import running
from server.gateway.settings import Settings

RIVAL, CLIENT = 0, 1  # the seats in the scenes of check-client

_STARTING_SECONDS = 60.0  # the command may compile the client first
_SERVER_SECONDS = 60.0
_UNLIMITED = 10**6
# The rival robs only if it must, so that only the scene `rekey` asks the client to rekey.
_PREFERRED = ("stash", "upgrade", "sell", "take", "examine", "train")


class ClientFailed(Exception):
    """The client did not do what was asked of it."""


class Harness:
    """A rival moves only when the caller says so, so the caller knows what is in flight."""

    def __init__(self, command: Sequence[str], patience: float) -> None:
        self._changed = asyncio.Event()
        self.proxy = Proxy(self._changed.set)
        self.patience = patience
        self._command = command
        self._folder = TemporaryDirectory(prefix="ladri-", ignore_cleanup_errors=True)
        self._client: ClientProcess | None = None
        self._exit: asyncio.Task[int] | None = None
        self._rivals: dict[int | None, Connection] = {}  # by seat
        self._running = AsyncExitStack()

    @property
    def state(self) -> State:
        """The game as the first rival sees it, which no fault of the client's link can touch."""
        state = next(iter(self._rivals.values())).state
        assert state
        return state

    @property
    def status(self) -> int | None:
        """The client's exit status, once it has one."""
        return self._client.process.returncode if self._client else None

    def output(self) -> list[str]:
        """The last lines that the client printed."""
        return self._client.output() if self._client else []

    async def begin(
        self,
        deck: Deck | None = None,
        seed: int | None = None,
        seats: int = 2,
        client_seat: int = CLIENT,
    ) -> None:
        """Make the table, fill its seats in order, and wait for the deal. Raises CannotRun."""
        self._settings = Settings(
            db=Path(self._folder.name, "tables.db"),
            host="127.0.0.1",
            port=0,
            deck=deck,
            seed=seed,
            messages_per_second=_UNLIMITED,
            work_per_address=_UNLIMITED,
        )
        url = await self._start_server()
        await self.proxy.open(url)
        maker = await Connection.create(url, "The Inspector", seats)
        self._code = maker.invite.code
        if client_seat == 0:  # a newcomer gets the lowest free seat
            async with maker:
                await maker.send({"type": "leave"})
                async for _ in maker:
                    pass
        else:
            self._seat_rival(maker)
        for seat in range(seats):
            if seat == client_seat:
                await self._start_client()
            elif seat > 0:
                try:
                    self._seat_rival(await Connection.join(maker.invite, f"Rival {seat}"))
                except Refused as refused:
                    raise ClientFailed(f"it kept a rival from the table: {refused}") from None
        await self.until(lambda: all(rival.state for rival in self._rivals.values()), "stay seated")

    async def end(self) -> None:
        if self._client and self._exit:
            self._client.end()
            await self._exit
        self.proxy.cut()
        await self.proxy.close()
        await self._running.aclose()
        self._folder.cleanup()

    async def restart(self, outage: float) -> None:
        """Stop the server, leave its port closed for a while, and start it on the same database."""
        self.proxy.note("the server shuts down")
        await self.proxy.close()
        await self._running.aclose()
        await asyncio.sleep(outage)
        url = await self._start_server()
        token = self._rivals[RIVAL].token or ""
        self._seat_rival(await Connection.resume(Invite(url, self._code), token))
        await self.proxy.open(url)
        self.proxy.note("the server is back")
        await self.within(_SERVER_SECONDS, lambda: self._rivals[RIVAL].state)

    async def until(self, done: Callable[[], object], task: str, seconds: float = 0) -> None:
        """Wait for the client to do its task. Raises ClientFailed if it errs, exits or is late."""
        seconds = seconds or self.patience
        if not await self.within(seconds, lambda: done() or self._gone()):
            raise ClientFailed(f"it did not {task} within {seconds:g} s")
        if not done():
            raise ClientFailed(f"it exited with status {self.status}, when it was to {task}")

    async def within(self, seconds: float, done: Callable[[], object]) -> bool:
        """Whether `done` becomes true in that time. Raises ClientFailed if the client errs."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not self.proxy.complaint and not done():
                    self._changed.clear()
                    await self._changed.wait()
        if self.proxy.complaint:
            raise ClientFailed(self.proxy.complaint)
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
            ids, cards = offer["options"].get("card"), self._rivals[RIVAL].cards
            best = {"card": max(ids, key=lambda id_: cards[id_]["value"])} if ids else {}
            await self.rival_acts(make_action(offer, best))

    async def rival_acts(self, action: Action) -> None:
        step = self.state["step"]
        await self._rivals[self.state["view"]["to_act"]].act(step, action)
        await self.within(_SERVER_SECONDS, lambda: self.state["step"] > step)

    async def rival_resigns(self) -> None:
        await self._rivals[RIVAL].send({"type": "resign"})
        await self.within(_SERVER_SECONDS, lambda: self.state["result"])

    async def action_at(self, step: int) -> object:
        """The move that the server took, with any secret in it."""
        table = await self._server.handlers.registry.look_up(self._code)
        return table.record.moves[step]["action"]

    async def step_passes(self, step: int, task: str) -> None:
        await self.until(lambda: self.state["step"] > step, task)

    def _gone(self) -> bool:
        """Whether the client has exited without having been told the result."""
        told_result = self.proxy.state and self.proxy.state["result"]
        return self.status is not None and not told_result

    async def _start_server(self) -> str:
        self._server = await self._running.enter_async_context(running(self._settings))
        return self._server.url

    async def _start_client(self) -> None:
        invite = Invite(f"ws://127.0.0.1:{self.proxy.port}", self._code)
        self._client = ClientProcess(self._command, str(invite), Path(self._folder.name, "output"))
        self._exit = asyncio.create_task(asyncio.to_thread(self._client.process.wait))
        self._exit.add_done_callback(lambda _: self._changed.set())
        seconds = max(self.patience, _STARTING_SECONDS)
        await self.until(lambda: self.proxy.seated, "join the table", seconds)

    def _seat_rival(self, rival: Connection) -> None:
        async def listen() -> None:
            async for _ in rival:
                self._changed.set()

        self._rivals[rival.seat] = rival
        listening = asyncio.create_task(listen())
        self._running.push_async_callback(asyncio.wait, [listening])
        self._running.push_async_callback(rival.close)
