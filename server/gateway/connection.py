"""The bytes of one client's socket, read only as fast as its address's budget allows."""

import asyncio
from typing import cast

from server.work_queue import Queue

_BYTES_AT_ONCE = 512  # Even this many can hold 85 WebSocket frames.


class Connection(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, address: str | None, queue: Queue, max_outbox: int) -> None:
        self.address = address
        self.queue = queue  # where its reads take turns, and its reads and writes are charged
        self.unread = bytearray()
        self.is_open = False
        self.is_backed_up = False  # The client has left over `max_outbox` bytes unread.
        self.may_half_close = True  # An HTTP client may stop sending, and still await its answer.
        self._max_outbox = max_outbox
        self._at_end = False
        self._waiter: asyncio.Future[None] | None = None

    async def read(self) -> bytearray:
        """A few bytes, or none once the client has no more to send."""
        while not (self.unread or self._at_end):
            await self._change()
        if len(self.unread) > _BYTES_AT_ONCE or self.queue.is_over_budget(self.address):
            await self.queue.turn(self.address)
        chunk = self.unread[:_BYTES_AT_ONCE]
        del self.unread[:_BYTES_AT_ONCE]
        if len(self.unread) <= _BYTES_AT_ONCE and not self.transport.is_closing():
            self.transport.resume_reading()
        return chunk

    def write(self, data: bytes) -> None:
        if not self.transport.is_closing():
            with self.queue.measuring(self.address):
                self.transport.write(data)

    def stop_writing(self) -> None:
        """Close only the sending half if possible: a full close can discard the last response."""
        if self.transport.is_closing():
            return
        if self._at_end or not self.transport.can_write_eof():
            self.transport.close()
        else:
            try:
                self.transport.write_eof()
            except OSError:  # The client has just reset the connection.
                self.abort()

    async def drain(self) -> None:
        """Ignore what else the client sends, until the connection has closed."""
        while await self.read():
            await self.queue.turn(self.address)
        if not self.transport.is_closing():
            self.transport.close()
        while self.is_open:
            await self._change()

    def abort(self) -> None:
        self.unread.clear()
        if self.is_open:
            self.transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport, self.is_open = cast(asyncio.Transport, transport), True
        self.transport.set_write_buffer_limits(self._max_outbox, self._max_outbox)

    def data_received(self, data: bytes) -> None:
        self.unread += data
        if len(self.unread) > _BYTES_AT_ONCE:
            self.transport.pause_reading()
        self._wake()

    def eof_received(self) -> bool:
        self._at_end = True
        self._wake()
        return self.may_half_close and self.transport.can_write_eof()

    def connection_lost(self, exc: Exception | None) -> None:
        self.is_open, self._at_end = False, True
        if exc and len(self.unread) > _BYTES_AT_ONCE:
            self.unread.clear()  # Drop a flood whose sender has reset the connection.
        self._wake()

    def pause_writing(self) -> None:
        self.is_backed_up = True

    def resume_writing(self) -> None:
        self.is_backed_up = False

    def _change(self) -> asyncio.Future[None]:
        self._waiter = asyncio.get_running_loop().create_future()
        return self._waiter

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)
