"""A client, as the tables know it."""

from dataclasses import dataclass, field
from typing import Protocol

from protocol.client_messages import Request
from protocol.codec import Codec
from protocol.errors import CloseCode
from protocol.server_messages import RematchStatus, Roster, ServerMessage
from server.tables.record import Sitter
from server.words import choose_language


class Channel(Protocol):
    """The way to a client. Neither method waits or fails."""

    codec: Codec
    address: str | None  # whose limits apply; None if it is exempt
    site: str  # the host name by which it came to this server

    @property
    def is_open(self) -> bool: ...

    def write(self, payload: bytes) -> None: ...

    def close(self, code: CloseCode, reason: str) -> None: ...


@dataclass(slots=True)
class Told:
    """What a client at a table has been sent, so that it is sent only what is new to it."""

    events: int = -1  # the last step whose events it has
    step: int | None = None  # of its last state
    roster: Roster | None = None
    rematch: str | None = None  # the code of the rematch that it was offered
    rematch_status: RematchStatus | None = None


@dataclass(slots=True, eq=False)
class Client:
    channel: Channel
    idle_since: float  # meaningless while it is at a table
    table: str | None = None  # the code of the table that it is at
    sitter: Sitter | None = None  # None while watching
    language: str | None = None  # at that table
    ticket: int = 0  # of two sockets for one seat, that with the higher ticket keeps it
    told: Told = field(default_factory=Told)

    @property
    def seat(self) -> int | None:
        return self.sitter.seat if self.sitter else None

    def language_for(self, request: Request) -> str | None:
        """The language of the answer to a request; None for no words."""
        return choose_language(request["language"]) if "language" in request else self.language

    def send(self, message: ServerMessage) -> None:
        self.channel.write(self.channel.codec.encode(message))
