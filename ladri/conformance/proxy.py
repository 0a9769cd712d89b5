"""A WebSocket proxy between the client and the server, which records, edits and loses frames."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, cast

from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.exceptions import ConnectionClosed, NegotiationError, WebSocketException
from websockets.frames import EXTERNAL_CLOSE_CODES
from websockets.typing import Subprotocol

from protocol.codec import CODECS, JSON, Codec
from protocol.errors import CloseCode

Message = dict[str, Any]
Edit = Callable[[Message], list[Message]]

_SILENT = logging.Logger("ladri.proxy", logging.CRITICAL + 1)
# Errors that a correct client can meet through no fault of its own.
_INNOCENT = ("already_applied", "stale_step", "already_started", "rate_limited")


class TranscriptLine(NamedTuple):
    """A line of the transcript: a frame as the client sent or got it, or a note."""

    source: Literal["client", "server", "note"]
    content: object


@dataclass(eq=False)
class SocketPair:
    """One connection of the client's, and the proxy's to the server on its behalf."""

    client: ServerConnection
    server: ClientConnection
    codec: Codec
    dead: bool = False


def unchanged(message: Message) -> list[Message]:
    return [message]


class Proxy:
    """Every message passes through `to_client` or `to_server`, which a scene may replace.

    `to_client` returns the messages to deliver in its place. `to_server` cannot edit a message,
    but returns an empty list to lose it.
    """

    def __init__(self, on_change: Callable[[], None]) -> None:
        self.upstream = ""
        self.port = 0
        self.to_client: Edit = unchanged
        self.to_server: Edit = unchanged
        self.transcript: list[TranscriptLine] = []
        self.complaint: str | None = None  # the first thing that the client did wrong
        self.seated: SocketPair | None = None
        self.state: Message | None = None  # the latest that the client was given
        self._on_change = on_change
        self._open: set[SocketPair] = set()
        self._listener: Server | None = None

    async def open(self, upstream: str) -> None:
        """Start listening. After a `close`, this takes the same port again."""
        self.upstream = upstream
        self._listener = await serve(
            self._carry,
            "127.0.0.1",
            self.port,
            select_subprotocol=self._choose_codec,
            compression=None,
            ping_interval=None,
            open_timeout=2,
            close_timeout=1,
            logger=_SILENT,
        )
        self.port = next(iter(self._listener.sockets)).getsockname()[1]

    async def close(self) -> None:
        """Stop listening, and close as a server does when it shuts down."""
        if self._listener:
            self.seated = None
            self._listener.close(code=CloseCode.RESUME)
            await self._listener.wait_closed()

    def note(self, text: str) -> None:
        self._record("note", text)

    def cut(self) -> None:
        """Drop the client's connections with no close frame, as a failing network does."""
        self.note("the link is cut")
        self.seated = None
        for sockets in self._open:
            sockets.dead = True
            sockets.client.transport.abort()

    def silence(self) -> None:
        """Leave the client's connections open, but carry nothing and answer no ping."""
        self.note("the link goes silent")
        self.seated = None
        for sockets in self._open:
            sockets.dead = True
            sockets.client.transport.pause_reading()

    async def tell_client(self, sockets: SocketPair, message: Message) -> None:
        if message["type"] == "joined" and message["seat"] is not None:
            self.seated = sockets
        elif message["type"] == "state":
            self.state = message
            if (seat := message["seat"]) is not None and message["view"]["players"][seat][
                "resigned"
            ]:
                self._complain("it resigned")
        elif message["type"] == "left":
            self._complain("it gave up its seat", unless=bool(self.state and self.state["result"]))
        self._record("server", message)
        with suppress(ConnectionClosed):
            await sockets.client.send(sockets.codec.encode(message), text=sockets.codec.text)

    async def tell_server(self, sockets: SocketPair, message: Message) -> None:
        with suppress(ConnectionClosed):
            await sockets.server.send(sockets.codec.encode(message), text=sockets.codec.text)

    def _record(self, source: Literal["client", "server", "note"], content: object) -> None:
        self.transcript.append(TranscriptLine(source, content))
        self._on_change()

    def _complain(self, text: str, unless: bool = False) -> None:
        if not unless:
            self.complaint = self.complaint or text
            self._on_change()

    def _choose_codec(
        self, client: ServerConnection, offered: Sequence[Subprotocol]
    ) -> Subprotocol | None:
        known = [name for name in offered if name in CODECS]
        if offered and not known:
            self._complain(f"it offered the subprotocol {offered[0]}, not {' or '.join(CODECS)}")
            raise NegotiationError("unknown subprotocol")
        return known[0] if known else None

    async def _carry(self, client: ServerConnection) -> None:
        codec = CODECS.get(client.subprotocol or "", JSON)
        self.note(f"the client connects, and speaks {codec.subprotocol}")
        try:
            server = await connect(
                self.upstream,
                subprotocols=[Subprotocol(codec.subprotocol)],
                proxy=None,
                max_size=None,
                logger=_SILENT,
            )
        except (OSError, WebSocketException):
            await client.close(CloseCode.RESUME)
            return
        sockets = SocketPair(client, server, codec)
        self._open.add(sockets)
        try:
            await asyncio.gather(self._from_client(sockets), self._from_server(sockets))
        finally:
            self._open.discard(sockets)

    async def _from_client(self, sockets: SocketPair) -> None:
        with suppress(ConnectionClosed):
            async for frame in sockets.client:
                if sockets.dead:
                    continue
                try:
                    message = sockets.codec.decode(frame)
                except ValueError:
                    message = frame
                self._record("client", message)
                # The frame is passed on unchanged, so that the server finds any fault in it.
                if not isinstance(message, dict) or self.to_server(message):
                    await sockets.server.send(frame)
        await sockets.server.close()

    async def _from_server(self, sockets: SocketPair) -> None:
        with suppress(ConnectionClosed):
            async for frame in sockets.server:
                if sockets.dead:
                    continue
                message = cast(Message, sockets.codec.decode(frame))
                for each in self.to_client(message):
                    await self.tell_client(sockets, each)
                self._on_change()  # a scene may be waiting for a frame that it held back
                if message["type"] == "error":
                    text = f"the server refused it with {message['code']}: {message['message']}"
                    self._complain(text, unless=message["code"] in _INNOCENT)
        if sockets.dead:
            await sockets.client.wait_closed()
        elif sockets.client.close_code is None:
            code = sockets.server.close_code or 0
            code = code if code in EXTERNAL_CLOSE_CODES or code >= 4000 else CloseCode.BROKEN
            self.note(f"the server closes the connection with code {code}")
            await sockets.client.close(code)
        else:
            self.note("the connection is closed")
