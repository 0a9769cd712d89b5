"""The other end of the sockets: the four players at a table.

They play games that were worked out beforehand, so that they decode nothing while the server is
being measured, and weigh as little on the machine as the floor's players do.
"""

import asyncio
import random
import ssl
import time
from collections.abc import Iterable
from contextlib import closing
from itertools import count
from typing import Any, Self
from urllib.parse import urlsplit

import msgpack
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from bench.games import SEATS, Script

MSGPACK = "ladri.v1.msgpack"
TLS = ssl.create_default_context()  # a benchmark with TLS adds its own authority

_floor_paths = count()


async def open_socket(
    url: str, subprotocol: str | None = None, address: str | None = None
) -> ClientConnection:
    """An `address` is only a header, as a proxy would add it."""
    return await connect(
        url,
        ssl=TLS if url.startswith("wss") else None,
        subprotocols=[Subprotocol(subprotocol)] if subprotocol else None,
        additional_headers={"X-Forwarded-For": address} if address else None,
        compression=None,
        proxy=None,
        ping_interval=None,
        open_timeout=120,
    )


async def get(url: str, path: str, address: str | None = None) -> bytes:
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
    forwarded = f"X-Forwarded-For: {address}\r\n" if address else ""
    writer.write(f"GET {path} HTTP/1.1\r\nHost: bench\r\n{forwarded}\r\n".encode())
    with closing(writer):
        return await reader.read()


async def _expect(socket: ClientConnection, type_: str) -> Any:
    while (message := msgpack.unpackb(await socket.recv(False)))["type"] != type_:
        assert message["type"] != "error", message
    return message


async def ask(socket: ClientConnection, answer: str, **message: object) -> Any:
    await socket.send(msgpack.packb(message))
    return await _expect(socket, answer)


class FloorTable:
    def __init__(self, sockets: list[ClientConnection]) -> None:
        self.sockets = sockets
        self.moves = 0

    @classmethod
    async def open(cls, url: str) -> Self:
        path = next(_floor_paths)
        sockets = [await open_socket(f"{url}/{path}") for _ in range(SEATS)]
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

    def __init__(self, sockets: list[ClientConnection], scripts: list[Script]) -> None:
        self.sockets = sockets
        self.spectators: list[ClientConnection] = []
        self.moves = self.bytes = self.step = 0
        self.latency = 0.0  # of the latest move, from `act` to the last view
        self._scripts = scripts
        self._script: Script = []
        self.seats: list[Any] = []

    @classmethod
    async def open(cls, scripts: list[Script], *urls: str, address: str | None = None) -> Self:
        """The seats take the URLs in turn."""
        seats = (urls * SEATS)[:SEATS]
        self = cls([await open_socket(url, MSGPACK, address) for url in seats], scripts)
        await self._deal()
        return self

    @property
    def over(self) -> bool:
        return self.step == len(self._script)

    @property
    def round(self) -> int:
        return self._script[self.step].round

    async def move(self) -> None:
        """Make one move, in a new game if this one is over."""
        if self.over:
            for socket in self.sockets:
                await ask(socket, "left", type="leave")
            await self._deal()
        move, began = self._script[self.step], time.perf_counter()
        await self.sockets[move.seat].send(move.frame)
        await self._hear()
        self.latency = time.perf_counter() - began
        self.moves += 1
        self.step += 1

    async def add_spectator(self, url: str, address: str | None = None) -> None:
        socket = await open_socket(url, MSGPACK, address)
        await ask(socket, "state", type="watch", table=self.seats[0]["table"])
        self.spectators.append(socket)

    async def resume(self, url: str, seats: Iterable[int] = range(SEATS)) -> None:
        """Each of these seats comes back on a new socket, and must find the game as it was."""

        async def come_back(seat: int) -> None:
            joined, step = self.seats[seat], self.step
            self.sockets[seat] = socket = await open_socket(url, MSGPACK)
            where = {"table": joined["table"], "token": joined["token"], "after": step}
            assert (await ask(socket, "state", type="resume", **where))["step"] == step

        await asyncio.gather(*map(come_back, seats))

    async def _deal(self) -> None:
        self._script, self.step = random.choice(self._scripts), 0
        host, *guests = self.sockets
        self.seats = [await ask(host, "joined", type="create", name="0", seats=SEATS)]
        for seat, guest in enumerate(guests, 1):
            where = {"table": self.seats[0]["table"], "name": str(seat)}
            self.seats.append(await ask(guest, "joined", type="join", **where))
        await self._hear()

    async def _hear(self) -> None:
        """Take one `state` from every socket."""
        for socket in self.sockets + self.spectators:
            while b"\xa4type\xa5state" not in (frame := await socket.recv(False)):
                assert b"\xa4type\xa5error" not in frame, msgpack.unpackb(frame)
            self.bytes += len(frame)
