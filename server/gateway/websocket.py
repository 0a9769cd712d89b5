"""One client's socket, over the sans-I/O layer of `websockets`.

Writing to it never waits. What it receives is parsed a little at a time, at its address's cost.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from http import HTTPStatus
from typing import cast

from websockets import frames
from websockets.exceptions import NegotiationError
from websockets.frames import Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import SEND_EOF, State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from protocol.codec import CODECS, JSON, Codec
from protocol.errors import CloseCode
from protocol.parsing import MAX_FRAME
from server.clock import Timer
from server.gateway.settings import Settings
from server.rate_limit import TokenBucket
from server.tables.node import Node

BURST_SECONDS = 4
CLOSE_TIMEOUT = 2.0

_MAX_REQUEST = 32 * 1024  # as in nginx
_MAX_UNANSWERED_PINGS = 2
_MAX_WAITING_MESSAGES = 16
_BYTES_AT_ONCE = 512  # which can hold 85 frames
_DATA = (Opcode.TEXT, Opcode.BINARY, Opcode.CONT)
_NOTHING = Opcode.BINARY, b""
# For the work queue.
_COST_TO_PARSE, _COST_PER_FRAME, _COST_PER_BYTE = 0.1, 0.025, 2e-6
# The library's debug log would print frames, and so tokens; its errors come with tracebacks.
_SILENT = logging.Logger("ladri.websockets", logging.CRITICAL + 1)
_SAMPLE = ServerProtocol(state=State.OPEN, logger=_SILENT)  # only ever asked for headers


class _Handshake(ServerProtocol):
    def select_subprotocol(self, subprotocols: Sequence[Subprotocol]) -> Subprotocol | None:
        known = [subprotocol for subprotocol in subprotocols if subprotocol in CODECS]
        if subprotocols and not known:
            raise NegotiationError(f"this server speaks the subprotocols {' and '.join(CODECS)}")
        return known[0] if known else None


class Outbox:
    """The sockets that have something to send, once the event loop has done what else is ready.

    A write wakes its reader, which may take the core and its caches. Sent after a whole batch of
    moves has been worked out, the same frames cost much less.
    """

    def __init__(self) -> None:
        self._sockets: list[WebSocket] = []

    def add(self, socket: "WebSocket") -> None:
        if not self._sockets:
            asyncio.get_running_loop().call_soon(self._flush)
        self._sockets.append(socket)

    def _flush(self) -> None:
        sockets, self._sockets = self._sockets, []
        for socket in sockets:
            socket.flush()


class WebSocket(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, node: Node, settings: Settings, outbox: Outbox, address: str | None) -> None:
        rate = settings.messages_per_second
        self.address = address
        self.codec: Codec = JSON
        self.is_open = False
        self.rate = TokenBucket(rate, rate * BURST_SECONDS)
        self._node, self._settings, self._outbox = node, settings, outbox
        self._protocol = _Handshake(max_size=MAX_FRAME, logger=_SILENT)
        self._unparsed = bytearray()
        self._unsent = b""
        self._request: Request | None = None  # until it is answered
        self._request_bytes = self._unanswered_pings = 0
        self._begun = _NOTHING  # the first fragments of a message
        self._messages: deque[str | bytes] = deque()
        self._waiter: asyncio.Future[None] | None = None
        self._timer: Timer | None = None
        self._reading = True
        self._awaiting_turn = self._outbox_full = self._eof = self._dismissed = False
        self._lost = True  # until it is made

    async def request(self) -> Request | None:
        """None if no valid one is coming."""
        while not (self._request or self._protocol.close_expected() or self._has_ended):
            await self._change()
        return self._request

    def respond(self, response: Response) -> None:
        """Answer the request, and so end the connection."""
        self._request = None
        self._protocol.send_response(response)
        self._node.work.charge(self.address, _cost(1, len(response.body)))
        self._follow_protocol()

    def upgrade(self) -> bool:
        """Answer the request as a WebSocket handshake. False if it is not a valid one."""
        request = self._request
        assert request
        self.respond(self._protocol.accept(request))
        request.headers.clear()  # the library keeps the request for as long as the connection
        if self.is_open:
            self.codec = CODECS.get(self._protocol.subprotocol or "", JSON)
            self._timer = self._node.clock.call_later(self._settings.ping_interval, self._ping)
            self._read()
        return self.is_open

    async def receive(self) -> str | bytes | None:
        """None once the client has no more to say, or has been sent away."""
        while not self._messages:
            if self._dismissed or not (self.is_open or (self._lost and self._unparsed)):
                return None
            await self._change()
        message = self._messages.popleft()
        if self._unparsed:
            self._read()
        return message

    async def wait_closed(self) -> None:
        while not self._lost:
            await self._change()

    def write(self, payload: bytes) -> None:
        if self.is_open:
            if not self._unsent:
                self._outbox.add(self)
            self._unsent += _header(self.codec.text, len(payload)) + payload
            if self.address:
                self._node.work.charge(self.address, _cost(1, len(payload)))

    def flush(self) -> None:
        unsent, self._unsent = self._unsent, b""
        if unsent and not self.transport.is_closing():
            if self._outbox_full:  # before these, so there is always room for one whole history
                self._abort("slow_reader")
            else:
                self.transport.write(unsent)

    def close(self, code: CloseCode | frames.CloseCode, reason: str) -> None:
        """Send the client away. What else it has sent is dropped."""
        if self.is_open:
            self._protocol.send_close(code, reason)
            self._follow_protocol()
        self._dismiss()

    def count_message(self) -> float:
        """Returns how long its sender must wait, or 0 if it is within the rate."""
        now = self._node.clock.now()
        wait = self.rate.wait(now)
        self.rate.spend(now)
        if wait > BURST_SECONDS and not self._dismissed:
            self._node.metrics.dropped.labels("flooding").inc()
            self.close(CloseCode.FLOODING, "too many messages")
        return self.rate.wait(now) if wait else 0  # longer now, since this one counted too

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport, self._lost = cast(asyncio.Transport, transport), False
        self.transport.set_write_buffer_limits(self._settings.max_outbox, self._settings.max_outbox)

    def data_received(self, data: bytes) -> None:
        self._unparsed += data
        self._read()

    def eof_received(self) -> bool:
        """A client may close its own half, and still wait for the answer to a request."""
        self._eof = True
        unanswered = self._protocol.state is State.CONNECTING and (self._request or self._unparsed)
        return bool(unanswered) and self.transport.can_write_eof()

    def connection_lost(self, exc: Exception | None) -> None:
        self._lost, self.is_open = True, False
        long_queue = len(self._messages) >= _MAX_WAITING_MESSAGES - 1
        if exc and (long_queue or len(self._unparsed) > _BYTES_AT_ONCE):
            self._unparsed.clear()  # a flood, whose sender has not even waited for the answers
            self._messages.clear()
        if self._timer:
            self._timer.cancel()
            self._timer = None
        self._wake()

    def pause_writing(self) -> None:
        self._outbox_full = True

    def resume_writing(self) -> None:
        self._outbox_full = False

    def discard(self) -> None:
        """The last call."""
        if not self._lost:
            self.transport.abort()
        self.is_open = False
        self._unparsed.clear()
        # The library's object and its errors refer to themselves, and no cycle collector runs.
        problem: BaseException | None
        for problem in (self._protocol.handshake_exc, self._protocol.parser_exc):
            while problem:
                problem.__traceback__, problem = None, problem.__cause__ or problem.__context__
        vars(self._protocol).clear()

    @property
    def _has_ended(self) -> bool:
        return self._lost and not self._unparsed

    def _follow_protocol(self) -> None:
        """Call after anything that may have changed its state, or given it something to send."""
        self.is_open = self._protocol.state is State.OPEN and not self._lost
        if chunks := self._protocol.data_to_send():
            self._unsent += b"".join(chunks)
            self.flush()
            if chunks[-1] == SEND_EOF and not self.transport.is_closing():
                if self._eof or not self.transport.can_write_eof():
                    self.transport.close()
                else:
                    with suppress(OSError):  # it has just been reset
                        self.transport.write_eof()

    def _read(self, turn: asyncio.Future[None] | None = None) -> None:
        """Parse now if that is little and affordable, and otherwise when its turn has come."""
        work, unparsed = self._node.work, self._unparsed
        if turn:
            self._awaiting_turn = False
        if unparsed and not self._is_behind():
            small = len(unparsed) <= _BYTES_AT_ONCE
            if turn or (small and not (self.address and work.is_over_budget(self.address))):
                chunk = unparsed[:_BYTES_AT_ONCE]
                del unparsed[:_BYTES_AT_ONCE]
                self._parse(chunk)
        if unparsed and not self._is_behind():
            self._awaiting_turn = True
            work.turn(self.address, _COST_TO_PARSE).add_done_callback(self._read)
        should_read = not unparsed
        if self._reading != should_read and not self.transport.is_closing():
            self._reading = should_read
            (self.transport.resume_reading if self._reading else self.transport.pause_reading)()

    def _is_behind(self) -> bool:
        waiting = self._awaiting_turn or self._request is not None
        return waiting or len(self._messages) >= _MAX_WAITING_MESSAGES

    def _parse(self, chunk: bytearray) -> None:
        protocol = self._protocol
        if (
            not self.is_open
            and protocol.state is State.CONNECTING
            and not protocol.close_expected()
        ):
            # The library bounds each header and their number, which still allows a megabyte.
            self._request_bytes += len(chunk)
            if self._request_bytes > _MAX_REQUEST:
                self._node.metrics.dropped.labels("headers").inc()
                status = HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE
                self.respond(
                    protocol.reject(status, f"The request is over {_MAX_REQUEST} bytes.\n")
                )
        protocol.receive_data(chunk)
        events = protocol.events_received()
        for event in events:
            if isinstance(event, Frame):
                self._on_frame(event)
            elif isinstance(event, Request):
                self._request = event
        if self._request and protocol.close_expected():  # nonsense followed it
            self._request = None
        self._unanswered_pings = 0
        if self.address:
            self._node.work.charge(self.address, _cost(len(events) + 1, len(chunk)))
        self._follow_protocol()  # the library answers a ping or a close by itself
        self._wake()

    def _on_frame(self, frame: Frame) -> None:
        opcode, data = frame.opcode, bytes(frame.data)
        if opcode in (Opcode.PING, Opcode.PONG):
            self.count_message()
        if opcode not in _DATA or self._dismissed:
            return
        if opcode is Opcode.CONT:
            opcode, data = self._begun[0], self._begun[1] + data
        self._begun = _NOTHING if frame.fin else (opcode, data)
        if frame.fin:
            try:
                self._messages.append(data.decode() if opcode is Opcode.TEXT else data)
            except UnicodeDecodeError:
                self.close(frames.CloseCode.INVALID_DATA, "a text frame must be UTF-8")

    def _ping(self) -> None:
        if self._unanswered_pings >= _MAX_UNANSWERED_PINGS:
            self._abort("silent")
        elif self.is_open:
            self._unanswered_pings += 1
            self._protocol.send_ping(b"")
            self._follow_protocol()
            self._timer = self._node.clock.call_later(self._settings.ping_interval, self._ping)

    def _abort(self, cause: str) -> None:
        self._node.metrics.dropped.labels(cause).inc()
        self.transport.abort()
        self._dismiss()

    def _dismiss(self) -> None:
        self._dismissed = True
        self._messages.clear()
        self._wake()

    def _change(self) -> asyncio.Future[None]:
        self._waiter = asyncio.get_running_loop().create_future()
        return self._waiter

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)


@lru_cache(maxsize=8192)
def _header(text: bool, size: int) -> bytes:
    """What the library puts before a payload of this size. Asking it every time is dear."""
    (_SAMPLE.send_text if text else _SAMPLE.send_binary)(bytes(size))
    frame = b"".join(_SAMPLE.data_to_send())
    return frame[: len(frame) - size]


def _cost(count: int, size: int) -> float:
    return count * _COST_PER_FRAME + size * _COST_PER_BYTE
