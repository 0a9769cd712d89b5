"""One client's conversation: each frame is parsed, counted, and handed to the tables."""

from collections.abc import Awaitable, Callable
from typing import Any

from websockets.exceptions import ConnectionClosed

from protocol.client_messages import ClientMessage, GetReplay, Join, Peek, Resume, Watch
from protocol.errors import CloseCode, Refused, refusal
from protocol.parsing import parse_client_message
from server.gateway.allowance import Allowance
from server.gateway.doorman import Doorman
from server.gateway.line import Line
from server.monitoring import log, whereabouts
from server.tables import arrivals, requests
from server.tables.audience import Guest
from server.tables.hall import Hall
from server.tables.node import Interrupted

_CHATS_PER_SECOND, _CHAT_BURST = 1, 10

_AT_TABLE: dict[str, Callable[[Guest, Any], Awaitable[None]]] = {
    "add_bot": requests.add_bot,
    "free_seat": requests.free_seat,
    "start": requests.start,
    "contribute": requests.contribute,
    "stand_in": requests.stand_in,
}
_BY_CODE: dict[str, Callable[[Hall, Guest, Any], Awaitable[None]]] = {
    "join": arrivals.join,
    "resume": arrivals.resume,
    "watch": arrivals.watch,
    "peek": arrivals.peek,
    "get_replay": arrivals.get_replay,
}


class Session:
    def __init__(self, line: Line, hall: Hall, doorman: Doorman, idle_timeout: float) -> None:
        self._line, self._hall, self._doorman = line, hall, doorman
        self._clock, self._idle_timeout = hall.node.clock, idle_timeout
        self._guest = Guest(line, line.origin, self._clock.now())
        self._chats = Allowance(_CHATS_PER_SECOND, _CHAT_BURST)
        self._idle_timer = self._clock.call_later(idle_timeout, self._check_idle)

    async def run(self) -> None:
        line, guest = self._line, self._guest
        try:
            while True:
                frame = await line.recv()
                if not line.hung_up:
                    await self._answer(frame)
        except ConnectionClosed:
            pass
        finally:
            self._idle_timer.cancel()
            if guest.table:
                guest.table.depart(guest)

    async def _answer(self, frame: str | bytes) -> None:
        line = self._line
        try:
            message = parse_client_message(line.codec, frame)
        except Refused as malformed:
            self._refuse(malformed, malformed.error.get("id"), counts=True)
            return
        try:
            if message["type"] == "act":
                await requests.act(self._guest, message)
                line.allowance.refund()  # so that sending every move twice is free too
            elif limited := self._charge():
                raise limited
            else:
                await self._serve(message)
        except Refused as refused:
            # An act counts only now that it has turned out not to be legal.
            counts = message["type"] == "act" and refused.code != "unavailable"
            self._refuse(refused, message.get("id"), counts)
        except Interrupted:
            line.hang_up(CloseCode.RESUME, "resume, and send again")
        except Exception as bug:
            log.error("a connection hit a fault: %s", whereabouts(bug))
            line.hang_up(CloseCode.BROKEN, "the server hit a fault: try to resume")

    def _charge(self) -> Refused | None:
        wait = self._line.charge()
        return refusal("rate_limited", "too many messages: slow down", wait) if wait else None

    def _refuse(self, refused: Refused, id_: int | None, counts: bool) -> None:
        refused.__traceback__ = None  # a cycle, which would keep the client's frame in memory
        if counts:
            refused = self._charge() or refused
        if id_ is not None:
            refused.error["id"] = id_
        self._hall.node.metrics.refusals.labels(refused.code).inc()
        self._guest.send(refused.error)

    async def _serve(self, message: ClientMessage) -> None:
        hall, guest = self._hall, self._guest
        if guest.table and message["type"] in ("create", "join", "resume", "watch"):
            raise refusal(
                "already_at_table", "this connection is at a table: leave, or open another"
            )
        match message["type"]:
            case "ping":
                guest.send({"type": "pong"})
            case "create":
                self._charge_for_table()
                await arrivals.create(hall, guest, message)
            case "join" | "resume" | "watch" | "peek" | "get_replay":
                await self._try_code(message)
            case "list_tables":
                guest.send({"type": "tables", "tables": await hall.listings()})
            case "leave":
                await requests.leave(guest)
            case "rematch":
                self._charge_for_table()
                await requests.rematch(hall, guest)
            case "chat":
                if wait := self._chats.wait(self._clock.now()):
                    raise refusal("rate_limited", "you are chatting too fast", wait)
                requests.chat(guest, message["text"])
                self._chats.spend(self._clock.now())
            case other:
                await _AT_TABLE[other](guest, message)

    def _charge_for_table(self) -> None:
        if wait := self._doorman.new_tables.wait(self._guest.origin):
            raise refusal("rate_limited", "your address has made too many tables lately", wait)
        self._doorman.new_tables.spend(self._guest.origin)

    async def _try_code(self, message: Join | Resume | Watch | Peek | GetReplay) -> None:
        """An address that is out of guesses learns nothing more, but a valid token still works."""
        hall, guest = self._hall, self._guest
        await hall.node.give_way()
        if wait := self._doorman.guesses.wait(guest.origin):
            limited = refusal("rate_limited", "too many wrong codes or tokens: wait a little", wait)
            if message["type"] == "join" and "token" in message:
                message = {"type": "resume", "table": message["table"], "token": message["token"]}
            if message["type"] != "resume":
                raise limited
            try:
                return await arrivals.resume(hall, guest, message)
            except Refused:
                raise limited from None
        try:
            await _BY_CODE[message["type"]](hall, guest, message)
        except Refused as refused:
            if refused.code in ("no_such_table", "bad_token"):
                self._doorman.guesses.spend(guest.origin)
            raise

    def _check_idle(self) -> None:
        idle_for = 0 if self._guest.table else self._clock.now() - self._guest.idle_since
        if idle_for >= self._idle_timeout:
            self._hall.node.metrics.dropped.labels("idle").inc()
            self._line.hang_up(CloseCode.IDLE, "connected too long without a table")
        else:
            wait = self._idle_timeout - idle_for
            self._idle_timer = self._clock.call_later(wait, self._check_idle)
