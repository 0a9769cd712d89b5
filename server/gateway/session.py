"""One client's messages, in order: each is parsed, counted against the limits, and handled."""

from protocol.client_messages import (
    ClientMessage,
    GetPosition,
    GetReplay,
    Join,
    Peek,
    Resume,
    Watch,
)
from protocol.errors import CloseCode, Refused, refusal
from protocol.parsing import parse_client_message
from server.gateway.websocket import WebSocket
from server.monitoring import log, type_and_place
from server.rate_limit import BucketsByAddress, TokenBucket
from server.tables.client import Client
from server.tables.handlers import Handlers
from server.tables.node import Interrupted

_CHATS_PER_SECOND, _CHAT_BURST = 1, 10
# For the work queue. Those that may have to load a table cost more later, by its length.
_COSTS = {"act": 0.5, "ping": 0.1, "list_tables": 0.3, "chat": 0.6}
_OTHER_COST, _PARSING_COST, _MALFORMED_COST, _REFUSAL_COST = 1.2, 0.2, 1.0, 0.25


class Session:
    def __init__(
        self, socket: WebSocket, handlers: Handlers, guesses: BucketsByAddress, idle_timeout: float
    ) -> None:
        self._socket, self._handlers, self._guesses = socket, handlers, guesses
        self._node, self._idle_timeout = handlers.registry.node, idle_timeout
        self._clock = self._node.clock
        self._client = Client(socket, self._clock.now())
        self._chats = TokenBucket(_CHATS_PER_SECOND, _CHAT_BURST)
        self._idle_timer = self._clock.call_later(idle_timeout, self._check_idle)

    async def run(self) -> None:
        socket, work = self._socket, self._node.work
        try:
            while (frame := await socket.receive()) is not None:
                # It may be a move, which goes first unless its address has had more than its share.
                if socket.address and work.is_over_budget(socket.address):
                    await work.turn(socket.address, _PARSING_COST)
                if not await self._answer(frame):
                    await work.turn(socket.address, _REFUSAL_COST)
        finally:
            self._idle_timer.cancel()
            self._handlers.disconnect(self._client)

    async def _answer(self, frame: str | bytes) -> bool:
        """False if it was refused."""
        socket = self._socket
        try:
            message = parse_client_message(socket.codec, frame)
        except Refused as malformed:
            self._node.work.charge(socket.address, _MALFORMED_COST)
            self._refuse(malformed, malformed.error.get("id"), counts=True)
            return False
        try:
            if message["type"] == "act":
                if socket.address:
                    self._node.work.charge(socket.address, _COSTS["act"])
                await self._handlers.handle(self._client, message)
                socket.rate.refund()  # so that sending every move twice is free too
            elif limited := self._check_rate():
                raise limited
            else:
                await self._node.work.turn(socket.address, _COSTS.get(message["type"], _OTHER_COST))
                await self._serve(message)
        except Refused as refused:
            # An act counts only now that it has turned out not to be legal.
            counts = message["type"] == "act" and refused.code != "unavailable"
            self._refuse(refused, message.get("id"), counts)
            return False
        except Interrupted:
            socket.close(CloseCode.RESUME, "resume, and send again")
        except Exception as bug:
            log.error("a connection hit a fault: %s", type_and_place(bug))
            socket.close(CloseCode.BROKEN, "the server hit a fault: try to resume")
        return True

    def _check_rate(self) -> Refused | None:
        wait = self._socket.count_message()
        return refusal("rate_limited", "too many messages: slow down", wait) if wait else None

    def _refuse(self, refused: Refused, id_: int | None, counts: bool) -> None:
        refused.__traceback__ = None  # a cycle, which would keep the client's frame in memory
        if counts:
            refused = self._check_rate() or refused
        if id_ is not None:
            refused.error["id"] = id_
        self._node.metrics.refusals.labels(refused.code).inc()
        self._client.send(refused.error)

    async def _serve(self, message: ClientMessage) -> None:
        match message["type"]:
            case "join" | "resume" | "watch" | "peek" | "get_replay" | "get_position":
                await self._try_code(message)
            case "chat":
                if wait := self._chats.wait(self._clock.now()):
                    raise refusal("rate_limited", "you are chatting too fast", wait)
                await self._handlers.handle(self._client, message)
                self._chats.spend(self._clock.now())
            case _:
                await self._handlers.handle(self._client, message)

    async def _try_code(
        self, message: Join | Resume | Watch | Peek | GetReplay | GetPosition
    ) -> None:
        """An address that is out of guesses learns nothing more, but a valid token still works."""
        address = self._socket.address
        if wait := self._guesses.wait(address):
            limited = refusal("rate_limited", "too many wrong codes or tokens: wait a little", wait)
            if message["type"] == "join" and "token" in message:
                message = {"type": "resume", "table": message["table"], "token": message["token"]}
            if message["type"] != "resume":
                raise limited
            try:
                return await self._handlers.handle(self._client, message)
            except Refused:
                raise limited from None
        try:
            await self._handlers.handle(self._client, message)
        except Refused as refused:
            if refused.code in ("no_such_table", "bad_token"):
                self._guesses.spend(address)
            raise

    def _check_idle(self) -> None:
        idle_for = 0 if self._client.table else self._clock.now() - self._client.idle_since
        if idle_for >= self._idle_timeout:
            self._node.metrics.dropped.labels("idle").inc()
            self._socket.close(CloseCode.IDLE, "connected too long without a table")
        else:
            wait = self._idle_timeout - idle_for
            self._idle_timer = self._clock.call_later(wait, self._check_idle)
