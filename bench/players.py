"""The other end of the sockets: the four players at a table.

They play games that were worked out beforehand, so that they decode nothing while the server is
being measured, and weigh as little on the machine as the floor's players do.
"""

import asyncio
import random
import re
import secrets
import ssl
import time
from collections.abc import Iterable
from contextlib import closing
from itertools import count
from typing import Any, Self
from urllib.parse import urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from bench.games import SEATS, Script
from protocol.codec import CODECS, MSGPACK, Codec

TLS = ssl.create_default_context()  # A benchmark with TLS adds its own authority.

_STATE = re.compile(rb'\xa4type\xa5state|"type":"state"')
_ERROR = re.compile(rb'\xa4type\xa5error|"type":"error"')
_floor_paths = count()


async def open_socket(
    url: str, codec: Codec | None = MSGPACK, address: str | None = None
) -> ClientConnection:
    """An `address` is only a header, as a proxy would add it."""
    return await connect(
        url,
        ssl=TLS if url.startswith("wss") else None,
        subprotocols=[Subprotocol(codec.subprotocol)] if codec else None,
        additional_headers={"X-Forwarded-For": address} if address else None,
        compression=None,
        proxy=None,
        ping_interval=None,
        open_timeout=120,
    )


async def get(url: str, path: str, address: str | None = None, gzip: bool = False) -> bytes:
    """The whole response, with its headers."""
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
    headers = f"X-Forwarded-For: {address}\r\n" if address else ""
    headers += "Accept-Encoding: gzip\r\n" if gzip else ""
    writer.write(f"GET {path} HTTP/1.1\r\nHost: bench\r\n{headers}\r\n".encode())
    with closing(writer):
        return await reader.read()


async def send(socket: ClientConnection, message: object) -> None:
    codec = CODECS[socket.subprotocol or ""]
    await socket.send(codec.encode(message), text=codec.text)


async def expect(socket: ClientConnection, type_: str) -> Any:
    codec = CODECS[socket.subprotocol or ""]
    while True:
        message: Any = codec.decode(await socket.recv())
        if message["type"] == type_:
            return message
        assert message["type"] != "error", message


async def ask(socket: ClientConnection, answer: str, **message: object) -> Any:
    await send(socket, message)
    return await expect(socket, answer)


def random_act(state: Any) -> dict[str, object]:
    offer = random.choice(state["offers"])
    choices = {field: random.choice(values) for field, values in offer["options"].items()}
    return {"type": "act", "step": state["step"], "action": {"kind": offer["kind"], **choices}}


class FloorTable:
    def __init__(self, sockets: list[ClientConnection]) -> None:
        self.sockets = sockets
        self.moves = 0

    @classmethod
    async def open(cls, url: str) -> Self:
        path = next(_floor_paths)
        sockets = [await open_socket(f"{url}/{path}", None) for _ in range(SEATS)]
        for socket in sockets:
            await socket.recv()
        return cls(sockets)

    async def move(self) -> None:
        await self.sockets[self.moves % SEATS].send(MSGPACK.encode({"type": "act", "step": 0}))
        for socket in self.sockets:
            await socket.recv()
        self.moves += 1


class Table:
    """Any error from the server stops the benchmark."""

    def __init__(
        self, sockets: list[ClientConnection], scripts: list[Script], extras: list[dict[str, str]]
    ) -> None:
        self.sockets = sockets
        self.spectators: list[ClientConnection] = []
        self.moves = self.bytes = self.step = 0
        self.latency = 0.0  # of the latest move, from `act` to the last view
        self._scripts = scripts
        self._extras = extras  # what each seat adds to the requests that bring it to a table
        self._script: Script = []
        self.seats: list[Any] = []

    @classmethod
    async def open(
        cls,
        scripts: list[Script],
        *urls: str,
        address: str | None = None,
        codec: Codec = MSGPACK,
        language: str | None = None,
        keys: bool = False,
    ) -> Self:
        """The seats take the URLs in turn."""
        sockets = [await open_socket(url, codec, address) for url in (urls * SEATS)[:SEATS]]
        words = {"language": language} if language else {}
        extras = [words | ({"key": secrets.token_hex()} if keys else {}) for _ in sockets]
        self = cls(sockets, scripts, extras)
        await self._deal()
        return self

    @property
    def length(self) -> int:
        """The moves in its present game."""
        return len(self._script)

    @property
    def over(self) -> bool:
        return self.step == self.length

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
        await send(self.sockets[move.seat], move.act)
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
            self.sockets[seat] = socket = await open_socket(url)
            where = {"table": joined["table"], "token": joined["token"], "after": step}
            where |= self._extras[seat]
            assert (await ask(socket, "state", type="resume", **where))["step"] == step

        await asyncio.gather(*map(come_back, seats))

    async def _deal(self) -> None:
        self._script, self.step = random.choice(self._scripts), 0
        host, *guests = self.sockets
        create = {"type": "create", "name": "0", "seats": SEATS} | self._extras[0]
        self.seats = [await ask(host, "joined", **create)]
        for seat, guest in enumerate(guests, 1):
            where = {"table": self.seats[0]["table"], "name": str(seat)} | self._extras[seat]
            self.seats.append(await ask(guest, "joined", type="join", **where))
        await self._hear()

    async def _hear(self) -> None:
        """Take one `state` from every socket."""
        for socket in self.sockets + self.spectators:
            while not _STATE.search(frame := await socket.recv(False)):
                assert not _ERROR.search(frame), frame
            self.bytes += len(frame)
