"""One client's messages, in order: each is parsed, counted against the limits, and handled."""

import secrets
import unicodedata
from contextlib import suppress
from typing import cast

from protocol.client_messages import ClientMessage, Create, Join, ListTables, Request, Resume
from protocol.codec import Codec
from protocol.errors import CloseCode, Refused, refusal
from protocol.parsing import parse_client_message
from server.gateway.addresses import Guesses
from server.gateway.settings import Settings
from server.gateway.websocket import WebSocket
from server.monitoring import log, type_and_place
from server.rate_limit import TokenBucket
from server.tables.client import Client
from server.tables.handlers import Handlers
from server.tables.node import Interrupted
from server.words import translate

_CHATS_PER_SECOND, _CHAT_BURST = 1, 10
# From a seated client, these use the queue for moves. Messages are handled in order, so a ping or
# a chat line that waited in the other queue would delay the move behind it.
_PART_OF_PLAY = ("act", "ping", "chat")
_NEED_PROOF = ("resume", "rematch", "decline")  # These succeed only with a token or a key.


class Session:
    def __init__(
        self, socket: WebSocket, handlers: Handlers, settings: Settings, guesses: Guesses
    ) -> None:
        self._socket, self._handlers, self._settings = socket, handlers, settings
        self._guesses, self._node = guesses, handlers.registry.node
        self._clock = self._node.clock
        self._client = Client(socket, self._clock.now())
        self._chats = TokenBucket(_CHATS_PER_SECOND, _CHAT_BURST)
        self._idle_timer = self._clock.call_later(settings.idle_timeout, self._check_idle)

    async def run(self) -> None:
        socket, connection, requests = self._socket, self._socket.connection, self._node.work
        try:
            while (frame := await socket.receive()) is not None:
                try:
                    with connection.queue.measuring(socket.address):
                        message = parse_client_message(socket.codec, frame)
                except Refused as malformed:
                    request = _what_can_be_read(socket.codec, frame, malformed)
                    self._refuse(self._check_rate() or malformed, request)
                    await requests.turn(socket.address)
                    continue
                queue = connection.queue if message["type"] in _PART_OF_PLAY else requests
                if not await queue.run(socket.address, self._answer(message)):
                    # A refused client waits a turn, so that illegal moves cannot jump the queue.
                    await requests.turn(socket.address)
                connection.queue = requests if self._client.seat is None else requests.moves
        finally:
            self._idle_timer.cancel()
            self._handlers.disconnect(self._client)

    async def _answer(self, message: ClientMessage) -> bool:
        """Handle a message, or send its error. Returns False for an error."""
        socket = self._socket
        try:
            if message["type"] == "act":
                await self._handlers.handle(self._client, message)
                # A move earns a token, so a client that sends every move twice is never limited.
                socket.rate.refund()
            elif limited := self._check_rate():
                raise limited
            else:
                await self._serve(message)
        except Refused as refused:
            # An act counts against the rate only now that it has turned out not to be legal.
            counts = message["type"] == "act" and refused.code != "unavailable"
            self._refuse((self._check_rate() if counts else None) or refused, message)
            return False
        except Interrupted:
            socket.close(CloseCode.RESUME, "resume, and send again")
        except Exception as bug:
            log.error("a connection hit a fault: %s", type_and_place(bug))
            socket.close(CloseCode.BROKEN, "the server hit a fault: try to resume")
        return True

    async def _serve(self, message: ClientMessage) -> None:
        client, address = self._client, self._socket.address
        if message["type"] == "create" or message["type"] == "list_tables":
            self._check_password(message)
        elif message["type"] == "join" and self._guesses.are_used_up(address):
            message = _as_resume(message)
        if "table" in message:
            with self._guesses.trying(address, with_proof=message["type"] in _NEED_PROOF):
                await self._handlers.handle(client, message)
        elif message["type"] == "chat":
            if wait := self._chats.wait(self._clock.now()):
                raise refusal("rate_limited", "you are chatting too fast", wait)
            await self._handlers.handle(client, message)
            self._chats.spend(self._clock.now())
        else:
            await self._handlers.handle(client, message)

    def _check_password(self, message: Create | ListTables) -> None:
        if not (password := self._settings.password):
            return
        if not (given := message.get("password")):  # A missing password costs no guess.
            raise refusal("bad_password", "this server needs its `password` for that")
        with self._guesses.trying(self._socket.address):
            if not secrets.compare_digest(_normalised(given), _normalised(password)):
                raise refusal("bad_password", "that is not this server's password")

    def _check_rate(self) -> Refused | None:
        wait = self._socket.count_message()
        return refusal("rate_limited", "too many messages: slow down", wait) if wait else None

    def _refuse(self, refused: Refused, request: Request) -> None:
        error, language = refused.error, self._client.language_for(request)
        if "id" in request:
            error["id"] = request["id"]
        self._node.metrics.refusals.labels(refused.code).inc()
        self._client.send(translate(error, language) if language else error)

    def _check_idle(self) -> None:
        idle_for = 0 if self._client.table else self._clock.now() - self._client.idle_since
        if (wait := self._settings.idle_timeout - idle_for) > 0:
            self._idle_timer = self._clock.call_later(wait, self._check_idle)
        else:
            self._node.metrics.dropped.labels("idle").inc()
            self._socket.close(CloseCode.IDLE, "connected too long without a table")


def _what_can_be_read(codec: Codec, frame: str | bytes, malformed: Refused) -> Request:
    """The id and the language of a malformed message, for its error."""
    request: Request = {"id": malformed.error["id"]} if "id" in malformed.error else {}
    with suppress(ValueError):
        if isinstance(data := codec.decode(frame), dict) and isinstance(data.get("language"), str):
            request["language"] = data["language"]
    return request


def _as_resume(join: Join) -> Resume:
    """With no guesses left, a repeated `join` gets its own seat back, but never a new one."""
    shared = {name: value for name, value in join.items() if name in Resume.__annotations__}
    return cast(Resume, shared | {"type": "resume"})


def _normalised(password: str) -> bytes:
    """Ignore how accents are encoded, and the space that a phone adds after a word."""
    return unicodedata.normalize("NFC", password).strip().encode(errors="replace")
