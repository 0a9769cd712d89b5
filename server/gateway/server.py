"""A whole server, from opening its store to closing its last socket."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from http import HTTPStatus
from ssl import SSLContext
from typing import cast

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from protocol.codec import CODECS
from protocol.errors import CloseCode
from protocol.server_messages import Hello
from server.admin.orders import obey
from server.clock import Clock
from server.gateway.addresses import AddressReader, Guesses, SocketCount
from server.gateway.connection import Connection
from server.gateway.hello import hello
from server.gateway.http import BadRequest, header, plain, read_request
from server.gateway.listening import CannotStart, bind, room_for_sockets, tls_context
from server.gateway.routes import Routes
from server.gateway.session import Session
from server.gateway.settings import Settings
from server.gateway.websocket import CLOSE_TIMEOUT, Outbox, WebSocket, accept
from server.monitoring import log
from server.store.base import CannotOpen, InUse, StoreError
from server.store.factory import open_store
from server.tables.handlers import Handlers
from server.tables.node import Node
from server.work_queue import COST_OF_A_SOCKET, COST_OF_TLS_HANDSHAKE

__all__ = ["CannotStart", "Server", "running"]

_REQUEST_TIMEOUT = 10.0  # for TLS and the HTTP request
_ANSWER_TIMEOUT = 60.0  # A whole class may be loading the page over one slow link.
_SOCKETS_FOR_HTTP = 64  # Reserved, so that a full server can still answer with HTTP 503.


@asynccontextmanager
async def running(settings: Settings, clock: Clock | None = None) -> AsyncIterator["Server"]:
    """Serve for the length of the block, then tell every client to resume. Raises CannotStart."""
    tls = tls_context(settings.cert, settings.key)
    async with AsyncExitStack() as stack:
        listeners = [stack.enter_context(each) for each in bind(settings.host, settings.port)]
        try:
            store = await open_store(settings.db)
        except CannotOpen as problem:
            in_use = isinstance(problem, InUse)
            raise CannotStart("db_in_use" if in_use else "other", str(problem)) from None
        node = Node(store, settings, clock or Clock())
        stack.push_async_callback(node.close)
        node.spawn(node.clock.tick())
        try:
            greeting = hello(settings, await node.notices.public_key())
        except StoreError as problem:
            raise CannotStart("other", f"cannot use the database: {problem}") from None
        server = Server(settings, node, listeners, tls, greeting)
        stack.push_async_callback(server.close)
        node.spawn(obey(server.handlers))
        yield server


class Server:
    def __init__(
        self,
        settings: Settings,
        node: Node,
        listeners: list[socket.socket],
        tls: SSLContext | None,
        greeting: Hello,
    ) -> None:
        self.settings, self.node = settings, node
        self.store, self.metrics = node.store, node.metrics
        self.port: int = listeners[0].getsockname()[1]
        self.handlers = Handlers(node)
        self.websockets: set[WebSocket] = set()
        # Twice as many as connections, since a browser fetches several of the page's files at once.
        self.handshakes = SocketCount(2 * settings.max_connections_per_address)
        self._connections = SocketCount(settings.max_connections_per_address)
        self._addresses, self._outbox, self._tls = AddressReader(settings), Outbox(), tls
        self._guesses = Guesses(settings.guesses_per_minute, node.clock)
        self._routes = Routes(self.handlers, self._addresses, self._guesses)
        self._hello = {codec: codec.encode(greeting) for codec in CODECS.values()}
        self._max_sockets = room_for_sockets(2 * settings.max_connections + _SOCKETS_FOR_HTTP)
        self._max_connections = min(settings.max_connections, self._max_sockets - _SOCKETS_FOR_HTTP)
        self._tasks: set[asyncio.Task[None]] = set()  # one for each socket
        self._opening: dict[asyncio.Task[None], None] = {}  # those with no WebSocket, oldest first
        self._accepting = [asyncio.create_task(self._accept(each)) for each in listeners]
        self.metrics.connections.set_function(lambda: self.connections)
        if self._max_connections < settings.max_connections * 0.9:
            log.warning("the limit on open files allows only %d connections", self._max_connections)

    @property
    def connections(self) -> int:
        return self._connections.total

    @property
    def url(self) -> str:
        """Where a client on this machine finds it."""
        host = self.settings.host
        if host is None or host in ("", "::", "0.0.0.0"):
            host = "localhost"
        scheme = "wss" if self.settings.cert else "ws"
        return f"{scheme}://{f'[{host}]' if ':' in host else host}:{self.port}"

    async def close(self) -> None:
        for task in (*self._accepting, *self._opening):
            task.cancel()
        for websocket in self.websockets:
            websocket.close(CloseCode.RESUME, "the server is restarting: resume")
        _, waiting = await asyncio.wait({*self._accepting, *self._tasks}, timeout=CLOSE_TIMEOUT)
        for task in waiting:
            task.cancel()
        await asyncio.gather(*waiting, return_exceptions=True)

    async def _accept(self, listener: socket.socket) -> None:
        """We do not use asyncio's own server, which would begin TLS before we could count a socket.

        On Windows it also stops listening after one aborted connection (python/cpython#93821).
        """
        loop = asyncio.get_running_loop()
        while True:
            try:
                accepted, peer = await loop.sock_accept(listener)
            except OSError:
                self.metrics.dropped.labels("accept").inc()
                await asyncio.sleep(0.01)
                continue
            task = asyncio.create_task(self._serve(accepted, peer[0]))
            self._tasks.add(task)
            self._opening[task] = None
            task.add_done_callback(self._forget)
            await asyncio.sleep(0)
            # When files run short, the oldest unfinished handshake makes room.
            if len(self._tasks) > self._max_sockets and self._opening:
                self.metrics.dropped.labels("files").inc()
                next(iter(self._opening)).cancel()

    def _forget(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        self._opening.pop(task, None)

    async def _serve(self, accepted: socket.socket, peer: str) -> None:
        address = self._addresses.of_socket(peer)
        if not self.handshakes.has_room(address):
            self.metrics.dropped.labels("handshakes").inc()
            accepted.close()
            return
        connection = Connection(address, self.node.work, self.settings.max_outbox)
        try:
            with suppress(OSError):  # This includes TimeoutError.
                with self.handshakes.counting(address):
                    websocket = await self._handshake(accepted, connection, peer)
                if websocket:
                    with self._connections.counting(websocket.address):
                        await self._run_session(websocket)
        finally:
            connection.abort()
            # This comes last because, behind a proxy, the address is not known at first.
            self.node.work.charge(connection.address, COST_OF_A_SOCKET)

    async def _connect(self, accepted: socket.socket, connection: Connection) -> None:
        try:
            await self.node.work.turn(connection.address)
            accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        except BaseException:
            accepted.close()  # No transport owns the socket yet.
            raise
        if self._tls:
            self.node.work.charge(connection.address, COST_OF_TLS_HANDSHAKE)
        loop = asyncio.get_running_loop()
        await loop.connect_accepted_socket(lambda: connection, accepted, ssl=self._tls)

    async def _handshake(
        self, accepted: socket.socket, connection: Connection, peer: str
    ) -> WebSocket | None:
        """Answer the HTTP request. If it opens no WebSocket, wait for the connection to close."""
        node = self.node
        async with asyncio.timeout(_REQUEST_TIMEOUT) as deadline:
            await self._connect(accepted, connection)
            try:
                request = await read_request(connection)
                deadline.reschedule(asyncio.get_running_loop().time() + _ANSWER_TIMEOUT)
                address = connection.address = self._addresses.of_request(peer, request.headers)
                response = await node.work.run(address, self._answer(request, peer, address))
            except BadRequest as bad:
                response = bad.response
            connection.write(response.serialize())
            if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
                return WebSocket(connection, request, response, node, self.settings, self._outbox)
            connection.stop_writing()
            await connection.drain()
            return None

    async def _answer(self, request: Request, peer: str, address: str | None) -> Response:
        if "websocket" in header(request.headers, "Upgrade").lower():
            return self._screen(request.headers, address) or accept(request)
        return await self._routes.answer(request, peer, address)

    async def _run_session(self, websocket: WebSocket) -> None:
        del self._opening[cast(asyncio.Task[None], asyncio.current_task())]
        self.websockets.add(websocket)
        try:
            websocket.write(self._hello[websocket.codec])
            await Session(websocket, self.handlers, self.settings, self._guesses).run()
        finally:
            websocket.finish()
            self.websockets.remove(websocket)
        async with asyncio.timeout(CLOSE_TIMEOUT):
            await websocket.connection.drain()

    def _screen(self, headers: Headers, address: str | None) -> Response | None:
        """Why this client may not have a WebSocket, or None if it may."""
        if not all(self._allows(origin, headers) for origin in headers.get_all("Origin")):
            return self._turn_away("origin", HTTPStatus.FORBIDDEN, "That origin is not allowed.")
        if self.connections >= self._max_connections:
            return self._turn_away("full", HTTPStatus.SERVICE_UNAVAILABLE, "The server is full.")
        if not self._connections.has_room(address):
            text = "Too many connections from your address."
            return self._turn_away("address", HTTPStatus.TOO_MANY_REQUESTS, text)
        return None

    def _allows(self, origin: str, headers: Headers) -> bool:
        """The server's own page is always allowed."""
        own = origin.lower().partition("://")[2] in headers.get_all("Host")
        return own or not self.settings.origins or origin.lower() in self.settings.origins

    def _turn_away(self, cause: str, status: HTTPStatus, text: str) -> Response:
        self.metrics.dropped.labels(cause).inc()
        return plain(status, text, None if cause == "origin" else {"Retry-After": "5"})
