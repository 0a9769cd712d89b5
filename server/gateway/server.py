"""A whole server, from opening its store to closing its last socket."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from websockets.asyncio.server import Server as Listener
from websockets.asyncio.server import serve
from websockets.exceptions import NegotiationError
from websockets.http11 import Request, Response
from websockets.typing import Subprotocol

from protocol.codec import CODECS, JSON
from protocol.errors import CloseCode
from protocol.parsing import CLIENT_TYPES, MAX_FRAME, MAX_NESTING
from protocol.server_messages import Hello
from protocol.text import MAX_CHAT, MAX_NAME
from server.gateway import pages
from server.gateway.doorman import Doorman
from server.gateway.line import BURST_SECONDS, CLOSE_TIMEOUT, Line
from server.gateway.listening import CannotStart, bind, tls_context
from server.gateway.session import Session
from server.gateway.settings import Settings
from server.store.base import CannotOpen, InUse
from server.store.opening import open_store
from server.tables.clock import Clock
from server.tables.hall import Hall
from server.tables.node import Node

__all__ = ["CannotStart", "Server", "running"]

# The library's debug log would print frames, and so tokens; its errors come with tracebacks.
_SILENT = logging.Logger("ladri.websockets", logging.CRITICAL + 1)
_BACKLOG = 4096  # everyone comes back at once after a restart


@asynccontextmanager
async def running(settings: Settings, clock: Clock | None = None) -> AsyncIterator["Server"]:
    """Serve for the length of the block, then tell every client to resume. Raises CannotStart."""
    tls = tls_context(settings.cert, settings.key)
    async with AsyncExitStack() as stack:
        sockets = [stack.enter_context(each) for each in bind(settings.host, settings.port)]
        try:
            store = await open_store(settings.db)
        except CannotOpen as problem:
            in_use = isinstance(problem, InUse)
            raise CannotStart("db_in_use" if in_use else "other", str(problem)) from None
        node = Node(store, settings, clock or Clock())
        stack.push_async_callback(node.close)
        server = Server(settings, Hall(node), sockets[0].getsockname()[1])
        stack.push_async_callback(server.close)
        for socket in sockets:
            await server.listen(sock=socket, ssl=tls)
        yield server


class Server:
    def __init__(self, settings: Settings, hall: Hall, port: int) -> None:
        self.settings, self.hall, self.port = settings, hall, port
        self.clock, self.metrics = hall.node.clock, hall.node.metrics
        self.doorman = Doorman(settings, self.clock)
        self.post: list[tuple[Line, bytes]] = []  # frames that are about to go out
        self.lines: set[Line] = set()
        self._listeners: list[Listener] = []
        self.connections = 0
        self._hello = {codec: codec.encode(_hello(settings)) for codec in CODECS.values()}
        self.metrics.connections.set_function(lambda: self.connections)

    @property
    def url(self) -> str:
        """Where a client on this machine finds it."""
        host = self.settings.host
        if host is None or host in ("", "::", "0.0.0.0"):
            host = "localhost"
        scheme = "wss" if self.settings.cert else "ws"
        return f"{scheme}://{f'[{host}]' if ':' in host else host}:{self.port}"

    async def listen(self, **where: Any) -> None:
        # The library types its hooks for its own connection class, not for the one that we give.
        hooks: dict[str, Any] = {
            "handler": self._converse,
            "create_connection": partial(Line, owner=self),
            "process_request": self._screen,
            "select_subprotocol": _choose_codec,
        }
        listener = await serve(
            compression=None,
            server_header=None,
            ping_interval=None,
            close_timeout=CLOSE_TIMEOUT,
            max_size=MAX_FRAME,
            write_limit=(self.settings.max_outbox, self.settings.max_outbox),
            logger=_SILENT,
            backlog=_BACKLOG,
            **hooks,
            **where,
        )
        self._listeners.append(listener)

    async def close(self) -> None:
        for listener in self._listeners:
            listener.close(close_connections=False)
        await asyncio.sleep(0)  # by now they have stopped accepting
        for line in list(self.lines):
            if line.is_open:
                line.hang_up(CloseCode.RESUME, "the server is restarting: resume")
            else:
                line.transport.abort()
        for listener in self._listeners:
            await listener.wait_closed()

    def _screen(self, line: Line, request: Request) -> Response | None:
        """None lets the WebSocket handshake go on."""
        headers, settings = request.headers, self.settings
        if "websocket" not in ",".join(headers.get_all("Upgrade")).lower():
            return pages.answer(request, self.metrics)
        if settings.origins and not all(
            self._allows(o, request) for o in headers.get_all("Origin")
        ):
            return self._turn_away("origin", HTTPStatus.FORBIDDEN, "That origin is not allowed.")
        if line not in self.lines or not line.remote_address:
            return pages.plain(HTTPStatus.BAD_REQUEST, "The connection has gone.")
        origin = self.doorman.origin(line.remote_address[0], headers)
        if self.connections >= settings.max_connections:
            return self._turn_away("full", HTTPStatus.SERVICE_UNAVAILABLE, "The server is full.")
        if not self.doorman.has_room(self.doorman.connections, origin):
            text = "Too many connections from your address."
            return self._turn_away("address", HTTPStatus.TOO_MANY_REQUESTS, text)
        line.admit(origin)
        return None

    def _allows(self, origin: str, request: Request) -> bool:
        """The server's own page is always allowed."""
        own = origin.lower().partition("://")[2] in request.headers.get_all("Host")
        return own or origin.lower() in self.settings.origins

    def _turn_away(self, cause: str, status: HTTPStatus, text: str) -> Response:
        self.metrics.dropped.labels(cause).inc()
        return pages.plain(status, text, None if cause == "origin" else {"Retry-After": "5"})

    async def _converse(self, line: Line) -> None:
        line.codec = CODECS.get(line.subprotocol or "", JSON)
        for message in (line.request, line.response):  # or they would last as long as the line
            if message:
                message.headers.clear()
        line.write(self._hello[line.codec])
        self.connections += 1
        try:
            await Session(line, self.hall, self.doorman, self.settings.idle_timeout).run()
        finally:
            self.connections -= 1


def _choose_codec(line: Line, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    known = [subprotocol for subprotocol in offered if subprotocol in CODECS]
    if offered and not known:
        raise NegotiationError(f"this server speaks the subprotocols {' and '.join(CODECS)}")
    return known[0] if known else None


def _hello(settings: Settings) -> Hello:
    def milliseconds(seconds: float) -> int:
        return int(min(seconds * 1000, 2**31 - 1))

    return {
        "type": "hello",
        "version": version("ladri"),
        "features": list(CLIENT_TYPES),
        "limits": {
            "frame_bytes": MAX_FRAME,
            "nesting": MAX_NESTING,
            "messages_per_second": settings.messages_per_second,
            "message_burst": min(settings.messages_per_second * BURST_SECONDS, 2**31 - 1),
            "name_length": MAX_NAME,
            "chat_length": MAX_CHAT,
            "idle_ms": milliseconds(settings.idle_timeout),
            "stand_in_ms": milliseconds(settings.stand_in_after),
            "lobby_grace_ms": milliseconds(settings.lobby_grace),
        },
    }
