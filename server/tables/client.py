"""A client, as the tables know it."""

from dataclasses import dataclass
from typing import Protocol

from protocol.codec import Codec
from protocol.errors import CloseCode
from protocol.server_messages import ServerMessage
from server.tables.record import Member


class Channel(Protocol):
    """The way to a client. Neither method waits or fails."""

    codec: Codec
    address: str | None  # whose limits apply; None if it is exempt

    @property
    def is_open(self) -> bool: ...

    def write(self, payload: bytes) -> None: ...

    def close(self, code: CloseCode, reason: str) -> None: ...


@dataclass(slots=True, eq=False)
class Client:
    channel: Channel
    idle_since: float  # meaningless while it is at a table
    table: str | None = None  # the code of the table that it is at
    member: Member | None = None  # None while watching
    ticket: int = 0  # of two sockets for one seat, that with the higher ticket keeps it
    wants_roster: bool = False  # even if it has not changed
    wants_events_after: int | None = None  # a step, until it has had its first state

    @property
    def seat(self) -> int | None:
        return self.member.seat if self.member else None

    def send(self, message: ServerMessage) -> None:
        self.channel.write(self.channel.codec.encode(message))
