"""One client's socket. Writing to it never waits, and it can never hold anything up."""

import asyncio
from functools import lru_cache
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from websockets.asyncio.server import ServerConnection
from websockets.frames import Frame, Opcode
from websockets.protocol import OPEN, Event

from protocol.codec import JSON, Codec
from protocol.errors import CloseCode
from server.gateway.allowance import Allowance
from server.gateway.doorman import count_out
from server.gateway.garbage import untangle
from server.tables.clock import Timer

if TYPE_CHECKING:
    from server.gateway.server import Server

BURST_SECONDS = 4
CLOSE_TIMEOUT = 2.0

_MAX_REQUEST = 32 * 1024  # as in nginx
_UNANSWERED_PINGS = 2
_PING = Frame(Opcode.PING, b"").serialize(mask=False)


class Line(ServerConnection):
    def __init__(self, *args: Any, owner: "Server", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        rate = owner.settings.messages_per_second
        self.codec: Codec = JSON
        self.allowance = Allowance(rate, rate * BURST_SECONDS)
        self.hung_up = False
        self.origin: str | None = None
        self._owner, self._post = owner, owner.post
        self._count = owner.doorman.handshakes
        self._unanswered = self._request_bytes = 0
        self._timer: Timer | None = None

    @property
    def is_open(self) -> bool:
        return self.protocol.state is OPEN

    def admit(self, origin: str | None) -> None:
        """From here on it counts as one of its origin's connections."""
        count_out(self._count, self.origin)
        self._count, self.origin = self._owner.doorman.connections, origin
        self._count[origin] += 1
        self._timer = self._owner.clock.call_later(self._owner.settings.ping_interval, self._beat)

    def write(self, payload: bytes) -> None:
        """It goes out once the event loop has done what else is ready.

        A write wakes its reader, which may take the core and its caches. Sent after a whole batch
        of moves has been worked out, the same frames cost much less.
        """
        if not self._post:
            self.loop.call_soon(_deliver, self._post)
        self._post.append((self, _header(self.codec.text, len(payload)) + payload))

    def hang_up(self, code: CloseCode, reason: str) -> None:
        self.hung_up = True
        _deliver(self._post)
        if self.is_open and not self.transport.is_closing():
            self.protocol.send_close(code, reason)
            self.send_data()
            self.loop.call_later(CLOSE_TIMEOUT, self.transport.abort)

    def charge(self) -> float:
        """Count a message. Returns how long its sender must wait, or 0 if it is within the rate."""
        now = self._owner.clock.now()
        wait = self.allowance.wait(now)
        self.allowance.spend(now)
        if wait > BURST_SECONDS and not self.hung_up:
            self._owner.metrics.dropped.labels("flooding").inc()
            self.hang_up(CloseCode.FLOODING, "too many messages")
        return self.allowance.wait(now) if wait else 0  # longer now, since this one counted too

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        doorman, peer = self._owner.doorman, self.remote_address
        self.origin = doorman.direct_origin(peer[0]) if peer else None
        if not doorman.has_room(self._count, self.origin):
            self._cut("handshakes")
        self._count[self.origin] += 1
        self._owner.lines.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        count_out(self._count, self.origin)
        self._owner.lines.discard(self)
        if self._timer:
            self._timer.cancel()
            self._timer = None
        untangle(self.protocol)

    def data_received(self, data: bytes) -> None:
        # The library bounds each header and their number, which still allows a megabyte.
        if self.request is None and not self.protocol.eof_sent:
            self._request_bytes += len(data)
            if self._request_bytes > _MAX_REQUEST:
                self._owner.metrics.dropped.labels("headers").inc()
                status = HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE
                text = f"The request is longer than {_MAX_REQUEST} bytes.\n"
                self.protocol.send_response(self.protocol.reject(status, text))
        super().data_received(data)

    def process_event(self, event: Event) -> None:
        self._unanswered = 0
        # The library answers pings by itself, so they must count against the limits here.
        if isinstance(event, Frame) and event.opcode in (Opcode.PING, Opcode.PONG):
            self.charge()
            if self.paused:
                self._cut("slow_reader")
        super().process_event(event)

    def _beat(self) -> None:
        """The library's keepalive needs a task, and waits for ever on a reader that has stopped."""
        if self._unanswered >= _UNANSWERED_PINGS or not self.is_open:
            self._cut("silent")
            return
        self._unanswered += 1
        _deliver([(self, _PING)])
        self._timer = self._owner.clock.call_later(self._owner.settings.ping_interval, self._beat)

    def _cut(self, cause: str) -> None:
        if not self.transport.is_closing():
            self._owner.metrics.dropped.labels(cause).inc()
        self.hung_up = True
        self.transport.abort()


def _deliver(post: list[tuple[Line, bytes]]) -> None:
    for line, frame in post:
        # `paused` means that the outbox was over its limit before this frame. So there is always
        # room for one whole history.
        if line.paused:
            line._cut("slow_reader")
        elif line.protocol.state is OPEN and not line.transport.is_closing():
            line.transport.write(frame)
    post.clear()


@lru_cache(maxsize=8192)
def _header(text: bool, size: int) -> bytes:
    """What the library puts before a payload of this size."""
    frame = Frame(Opcode.TEXT if text else Opcode.BINARY, bytes(size)).serialize(mask=False)
    return frame[: len(frame) - size]
