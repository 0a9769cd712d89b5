"""The other end of the sockets: four players at a table, who choose at random from their offers."""

import asyncio
import random
import time
from itertools import count
from typing import Any, Self

import msgpack
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

SEATS = 4

_floor_paths = count()


async def _connect(url: str, *subprotocols: str) -> ClientConnection:
    return await connect(
        url,
        subprotocols=[Subprotocol(each) for each in subprotocols] or None,
        compression=None,
        proxy=None,
        ping_interval=None,
        open_timeout=120,
    )


async def _expect(socket: ClientConnection, type_: str) -> Any:
    while (message := msgpack.unpackb(await socket.recv(False)))["type"] != type_:
        assert message["type"] != "error", message
    return message


async def _ask(socket: ClientConnection, answer: str, **message: object) -> Any:
    await socket.send(msgpack.packb(message))
    return await _expect(socket, answer)


class FloorTable:
    def __init__(self, sockets: list[ClientConnection]) -> None:
        self.sockets = sockets
        self.moves = 0

    @classmethod
    async def open(cls, url: str) -> Self:
        path = next(_floor_paths)
        sockets = [await _connect(f"{url}/{path}") for _ in range(SEATS)]
        for socket in sockets:
            await socket.recv()
        return cls(sockets)

    async def move(self) -> None:
        await self.sockets[self.moves % SEATS].send(msgpack.packb({"type": "act", "step": 0}))
        for socket in self.sockets:
            await socket.recv()
        self.moves += 1


class Table:
    """Any error from the server stops the benchmark."""

    state: Any  # as the seat that must decide sees it

    def __init__(self, sockets: list[ClientConnection]) -> None:
        self.sockets = sockets
        self.spectators: list[ClientConnection] = []
        self.moves = self.bytes = 0
        self._heard_at = 0.0
        self.latency = 0.0  # of the latest move, from `act` to the last view
        self._seats: list[Any] = []

    @classmethod
    async def open(cls, *urls: str) -> Self:
        """The seats take the URLs in turn."""
        urls *= SEATS
        self = cls([await _connect(url, "ladri.v1.msgpack") for url in urls[:SEATS]])
        await self._deal()
        return self

    @property
    def round(self) -> int:
        return int(self.state["view"]["round"])

    async def move(self) -> None:
        """Make one move, in a new game if this one is over."""
        if self.state["result"]:
            for socket in self.sockets:
                await _ask(socket, "left", type="leave")
            await self._deal()
        offers = self.state["offers"]
        kind = random.choice(list({offer["kind"]: None for offer in offers}))
        options = random.choice([offer for offer in offers if offer["kind"] == kind])["options"]
        action = {"kind": kind} | {name: random.choice(values) for name, values in options.items()}
        frame = msgpack.packb({"type": "act", "step": self.state["step"], "action": action})
        began = time.perf_counter()
        await self.sockets[self.state["seat"]].send(frame)
        await self._hear()
        self.latency = self._heard_at - began
        self.moves += 1

    async def add_spectator(self, url: str) -> None:
        socket = await _connect(url, "ladri.v1.msgpack")
        await _ask(socket, "state", type="watch", table=self._seats[0]["table"])
        self.spectators.append(socket)

    async def resume(self, url: str, seats: range = range(SEATS)) -> None:
        """Each of these seats comes back on a new socket, and must find the game as it was."""

        async def come_back(seat: int) -> None:
            joined, step = self._seats[seat], self.state["step"]
            self.sockets[seat] = socket = await _connect(url, "ladri.v1.msgpack")
            where = {"table": joined["table"], "token": joined["token"], "after": step}
            assert (await _ask(socket, "state", type="resume", **where))["step"] == step

        await asyncio.gather(*map(come_back, seats))

    async def _deal(self) -> None:
        host, *guests = self.sockets
        self._seats = [await _ask(host, "joined", type="create", name="0", seats=SEATS)]
        for seat, guest in enumerate(guests, 1):
            where = {"table": self._seats[0]["table"], "name": str(seat)}
            self._seats.append(await _ask(guest, "joined", type="join", **where))
        await self._hear()

    async def _hear(self) -> None:
        """Take one `state` from every socket, and decode no more of them than is needed."""
        frames = []
        for socket in self.sockets + self.spectators:
            while b"\xa4type\xa5state" not in (frame := await socket.recv(False)):
                assert b"\xa4type\xa5error" not in frame, msgpack.unpackb(frame)
            frames.append(frame)
        self._heard_at = time.perf_counter()
        self.bytes += sum(map(len, frames))
        self.state = msgpack.unpackb(frames[0])
        if seat := self.state["view"]["to_act"]:
            self.state = msgpack.unpackb(frames[seat])
