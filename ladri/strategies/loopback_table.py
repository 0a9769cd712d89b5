"""A table for one client, as a front for the simulator's game.

A real server could not give the client every seat in turn, or filter its offers.
"""

import logging
import secrets
from collections.abc import Sequence
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread
from typing import cast

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection, serve
from websockets.typing import Subprotocol

from ladri.strategies.entrant import Seating
from protocol.client_messages import ClientMessage
from protocol.codec import CODECS, JSON, Codec
from protocol.errors import Refused, refusal
from protocol.parsing import parse_client_message
from protocol.server_messages import Company, Joined, ServerMessage, State, TableInfo
from protocol.text import CODE_ALPHABET
from server.gateway.hello import hello
from server.gateway.settings import Settings

_SILENT = logging.Logger("ladri.loopback", logging.CRITICAL + 1)


class LoopbackTable:
    """Seats the client and answers its questions, on a thread for each of its connections."""

    def __init__(self, seating: Seating) -> None:
        self.code = "".join(secrets.choice(CODE_ALPHABET) for _ in range(8))
        self.received = SimpleQueue[ClientMessage | Refused]()  # its arrivals and its moves
        self._seating = seating
        self._names = {seat: f"Rival {seat}" for seat in range(seating.seats)}
        del self._names[seating.seat]
        self._socket: ServerConnection | None = None
        self._state: State | None = None
        self._lock = Lock()  # over those two, so that no state is sent twice or overtaken
        self._server = serve(
            self._handle,
            "127.0.0.1",
            0,
            select_subprotocol=_first_known,
            compression=None,
            ping_interval=None,
            close_timeout=1,
            logger=_SILENT,
        )
        self.invite = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}/t/{self.code}"
        Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()

    def show(self, state: State) -> None:
        with self._lock:
            self._state = state
            if self._socket:
                _send(self._socket, state)

    def _handle(self, socket: ServerConnection) -> None:
        _send(socket, hello(Settings(db="")))
        for frame in socket:
            try:
                self._answer(socket, parse_client_message(_codec(socket), frame))
            except Refused as problem:
                self.received.put(problem)

    def _answer(self, socket: ServerConnection, message: ClientMessage) -> None:
        if message["type"] == "act":
            self.received.put(message)
        elif message["type"] == "ping":
            _send(socket, {"type": "pong"})
        elif message["type"] == "peek":
            info = {"type": "table_info", "commitment": None, **self._company()}
            _send(socket, cast(TableInfo, info))
        elif message["type"] == "leave":
            _send(socket, {"type": "left", "reason": "left"})
        elif message["type"] in ("join", "resume") and message.get("table") == self.code:
            self._seat(socket, message)
        elif message["type"] not in ("chat", "contribute"):
            raise refusal(
                "not_allowed", f"the simulator's table cannot grant that {message['type']}"
            )

    def _seat(self, socket: ServerConnection, request: ClientMessage) -> None:
        seat = self._seating.seat
        self._names.setdefault(seat, str(request.get("name")))
        joined: Joined = {
            "type": "joined",
            "table": self.code,
            "seat": seat,
            "token": str(request.get("token") or secrets.token_urlsafe(32)),
            "cards": self._seating.cards,
            "commitment": None,
            "invite": None,
        }
        _send(socket, joined)
        _send(socket, {"type": "roster", **self._company()})
        with self._lock:
            self._socket = socket
            if self._state:
                _send(socket, self._state)
        self.received.put(request)

    def _company(self) -> Company:
        return {
            "table": self.code,
            "phase": "playing" if self._seating.seat in self._names else "lobby",
            "seats": self._seating.seats,
            "clock_seconds": None,
            "public": False,
            "host": None,
            "players": [
                {
                    "seat": seat,
                    "name": name,
                    "bot": None,
                    "connected": True,
                    "stand_in": False,
                    "contributed": False,
                }
                for seat, name in sorted(self._names.items())
            ],
        }


def _first_known(socket: ServerConnection, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    return next((name for name in offered if name in CODECS), None)


def _codec(socket: ServerConnection) -> Codec:
    return CODECS.get(socket.subprotocol or "", JSON)


def _send(socket: ServerConnection, message: ServerMessage) -> None:
    codec = _codec(socket)
    with suppress(ConnectionClosed):
        socket.send(codec.encode(message), text=codec.text)
