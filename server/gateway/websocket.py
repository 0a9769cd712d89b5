"""A client's messages as WebSocket frames, by the sans-I/O layer of `websockets`.

Writing never waits: a client that does not read what it is sent is cut off instead.
"""

import asyncio
import logging
import re
import struct
from collections import deque
from collections.abc import Sequence

from websockets import frames
from websockets.exceptions import NegotiationError
from websockets.frames import Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import SEND_EOF, Protocol, Side, State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from protocol.codec import CODECS, JSON
from protocol.errors import CloseCode
from protocol.parsing import MAX_FRAME
from server.gateway.connection import Connection
from server.gateway.http import header
from server.gateway.settings import Settings
from server.rate_limit import TokenBucket
from server.tables.node import Node

BURST_SECONDS = 4  # A client may send this many seconds' worth of messages at once.
CLOSE_TIMEOUT = 2.0

_MAX_UNANSWERED_PINGS = 2
_HOST_NAME = re.compile(r"(?:wss?://)?+([A-Za-z0-9.-]{1,253})")
_NO_FRAGMENTS = Opcode.BINARY, b""
# The library gets a silent logger: it would log frames, which hold tokens, and tracebacks.
_SILENT = logging.Logger("ladri.websockets", logging.CRITICAL + 1)


class _Handshake(ServerProtocol):
    def select_subprotocol(self, subprotocols: Sequence[Subprotocol]) -> Subprotocol | None:
        known = [subprotocol for subprotocol in subprotocols if subprotocol in CODECS]
        if subprotocols and not known:
            raise NegotiationError(f"this server speaks the subprotocols {' and '.join(CODECS)}")
        return known[0] if known else None


# `accept` judges a request without any state, so one object can answer them all.
_HANDSHAKE = _Handshake(logger=_SILENT)


def accept(request: Request) -> Response:
    """The answer to an opening handshake: 101 if it is valid."""
    return _HANDSHAKE.accept(request)


class Outbox:
    """Sends what the sockets have been given, once the event loop has done all else that is ready.

    A write wakes the program that reads it, which may take over the core and its caches. So the
    same frames cost much less if they are sent after a whole batch of moves has been worked out.
    """

    def __init__(self) -> None:
        self._sockets: dict[WebSocket, None] = {}

    def add(self, socket: "WebSocket") -> None:
        if not self._sockets:
            asyncio.get_running_loop().call_soon(self._flush)
        self._sockets[socket] = None

    def _flush(self) -> None:
        sockets, self._sockets = self._sockets, {}
        for socket in sockets:
            socket.flush()


class WebSocket:
    """A connection whose handshake has been accepted."""

    def __init__(
        self,
        connection: Connection,
        request: Request,
        response: Response,
        node: Node,
        settings: Settings,
        outbox: Outbox,
    ) -> None:
        self.connection, self.address = connection, connection.address
        self.codec = CODECS.get(header(response.headers, "Sec-WebSocket-Protocol"), JSON)
        host = _HOST_NAME.match(settings.public_url or header(request.headers, "Host"))
        self.site = host[1] if host else "localhost"
        rate = settings.messages_per_second
        self.rate = TokenBucket(rate, rate * BURST_SECONDS)
        self._node, self._outbox, self._ping_interval = node, outbox, settings.ping_interval
        self._protocol = Protocol(Side.SERVER, max_size=MAX_FRAME, logger=_SILENT)
        self._unsent: list[bytes] = []
        self._messages: deque[str | bytes] = deque()
        self._fragments = _NO_FRAGMENTS  # of a message whose last frame has not come yet
        self._unanswered_pings = 0
        self._timer = node.clock.call_later(self._ping_interval, self._ping)
        self._dismissed = False
        connection.may_half_close = False

    @property
    def is_open(self) -> bool:
        return self._protocol.state is State.OPEN and self.connection.is_open

    async def receive(self) -> str | bytes | None:
        """The next message. None once the client has no more to say, or has been sent away."""
        while not self._messages:
            if self._protocol.eof_sent or not (chunk := await self.connection.read()):
                return None
            with self.connection.queue.measuring(self.address):
                self._parse(chunk)
        return self._messages.popleft()

    def write(self, payload: bytes) -> None:
        if self.is_open:
            self._unsent += _frame_header(self.codec.text, len(payload)), payload
            self._outbox.add(self)

    def flush(self) -> None:
        # The library's own frames go last, since nothing may follow a close.
        chunks, self._unsent = self._unsent + self._protocol.data_to_send(), []
        if not chunks:
            return
        # The limit is checked before writing, so a long message never cuts a client that keeps up.
        if self.connection.is_backed_up:
            self._cut("slow_reader")
            return
        self.connection.write(b"".join(chunks))
        if chunks[-1] == SEND_EOF:
            self.connection.stop_writing()

    def close(self, code: CloseCode | frames.CloseCode, reason: str) -> None:
        """Send the client away. Whatever else it has sent is dropped."""
        if self.is_open:
            self._protocol.send_close(code, reason)
            self._outbox.add(self)
            self._timer.cancel()
            self._timer = self._node.clock.call_later(CLOSE_TIMEOUT, self.connection.abort)
        self._dismiss()

    def count_message(self) -> float:
        """Count a message against the rate. Returns how long to wait, or 0 if it is allowed."""
        now = self._node.clock.now()
        wait = self.rate.wait(now)
        self.rate.spend(now)
        if wait > BURST_SECONDS and not self._dismissed:
            self._node.metrics.dropped.labels("flooding").inc()
            self.close(CloseCode.FLOODING, "too many messages")
        return self.rate.wait(now) if wait else 0  # The wait has grown, since this one counted too.

    def finish(self) -> None:
        """Call this once nothing more will be received."""
        self._timer.cancel()
        # The library's parser refers back to its owner. Closing it frees both at once, so clients
        # that come and go leave no garbage, whose collection would pause a crowded server.
        self._protocol.parser.close()

    def _parse(self, chunk: bytearray) -> None:
        self._unanswered_pings = 0
        self._protocol.receive_data(chunk)
        for frame in self._protocol.events_received():
            assert isinstance(frame, Frame)
            if frame.opcode in (Opcode.PING, Opcode.PONG):
                self.count_message()
            elif frame.opcode is not Opcode.CLOSE and not self._dismissed:
                self._assemble(frame)
        self.flush()  # The library answers a ping, a close or a malformed frame by itself.

    def _assemble(self, frame: Frame) -> None:
        opcode, data = frame.opcode, bytes(frame.data)
        if opcode is Opcode.CONT:
            opcode, data = self._fragments[0], self._fragments[1] + data
        self._fragments = _NO_FRAGMENTS if frame.fin else (opcode, data)
        if frame.fin:
            try:
                self._messages.append(data.decode() if opcode is Opcode.TEXT else data)
            except UnicodeDecodeError:
                self.close(frames.CloseCode.INVALID_DATA, "a text frame must be UTF-8")

    def _ping(self) -> None:
        # A client whose bytes we have yet to read is not silent, so it is spared.
        if self._unanswered_pings >= _MAX_UNANSWERED_PINGS and not self.connection.unread:
            self._cut("silent")
        elif self.is_open:
            self._unanswered_pings += 1
            self._protocol.send_ping(b"")
            self._outbox.add(self)
            self._timer = self._node.clock.call_later(self._ping_interval, self._ping)

    def _cut(self, cause: str) -> None:
        self._node.metrics.dropped.labels(cause).inc()
        self.connection.abort()
        self._dismiss()

    def _dismiss(self) -> None:
        self._dismissed = True
        self._messages.clear()


def _frame_header(text: bool, size: int) -> bytes:
    """See RFC 6455, section 5.2. The library's framing would add 5% to a move's cost."""
    first = 0x80 | (Opcode.TEXT if text else Opcode.BINARY)
    if size < 126:
        return struct.pack("!BB", first, size)
    if size < 2**16:
        return struct.pack("!BBH", first, 126, size)
    return struct.pack("!BBQ", first, 127, size)
