"""Who is at a table, here or on another node, and the sending of messages to those here."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from protocol.codec import MSGPACK, Codec
from protocol.errors import CloseCode
from protocol.server_messages import Roster, ServerMessage
from server.store.peers import Claim, Peers
from server.tables import messages
from server.tables.clock import Clock
from server.tables.record import Member, Record
from server.tables.states import States

if TYPE_CHECKING:
    from server.tables.table import Table


class Line(Protocol):
    """A client's connection. Neither method waits or fails."""

    codec: Codec

    @property
    def is_open(self) -> bool: ...

    def write(self, payload: bytes) -> None: ...

    def hang_up(self, code: CloseCode, reason: str) -> None: ...


@dataclass(slots=True, eq=False)
class Guest:
    """A connection, and where it is."""

    line: Line
    origin: str | None  # the address whose limits apply; None if it is exempt
    idle_since: float  # meaningless while it is at a table
    table: "Table | None" = None
    member: Member | None = None  # None while watching
    ticket: int = 0

    def send(self, message: ServerMessage) -> None:
        self.line.write(self.line.codec.encode(message))


class Audience:
    def __init__(self, table: int, record: Record, clock: Clock, peers: Peers | None) -> None:
        self.guests: list[Guest] = []
        self.away_since: dict[int, float] = {}  # by member, for the people who are not connected
        self._table, self._record, self._clock, self._peers = table, record, clock, peers
        self.claims: list[Claim] = []
        self._last_roster = b""
        self._states: dict[Codec, States] = {}
        self.count_heads()

    @property
    def spectators(self) -> int:
        return sum(guest.member is None for guest in self.guests)

    def is_remote(self, member: Member) -> bool:
        """Whether their socket was last known to be open on another node, alive or not."""
        return any(claim.member == member.id and claim.elsewhere for claim in self.claims)

    def add(self, guest: Guest, table: "Table", member: Member | None) -> None:
        if member:
            rivals = [other for other in self.guests if other.member is member]
            # Whatever the nodes' clocks say, it outranks all that is known to have come before.
            earlier = [other.ticket for other in rivals]
            earlier += [claim.ticket for claim in self.claims if claim.member == member.id]
            guest.ticket = max(guest.ticket, max(earlier, default=0) + 1)
            for other in rivals:
                self._replace(other)
            if self._peers:
                self._peers.claim(self._table, member.id, guest.ticket, here=True)
        if guest.line.codec not in self._states:
            self._states[guest.line.codec] = States(self._record, guest.line.codec)
        guest.table, guest.member = table, member
        self.guests.append(guest)
        self.count_heads()

    def remove(self, guest: Guest) -> None:
        if guest.member and self._peers:
            self._peers.claim(self._table, guest.member.id, guest.ticket, here=False)
        guest.table, guest.member, guest.idle_since = None, None, self._clock.now()
        self.guests.remove(guest)

    def heed(self, claims: list[Claim]) -> None:
        """Learn who is connected to other nodes."""
        self.claims = claims
        tickets = {claim.member: claim.ticket for claim in claims}
        for guest in self.guests.copy():
            if guest.member and tickets.get(guest.member.id, 0) > guest.ticket:
                self._replace(guest)

    def count_heads(self) -> None:
        here = {guest.member.id for guest in self.guests if guest.member}
        here.update(claim.member for claim in self.claims if claim.elsewhere and claim.alive)
        now = self._clock.now()
        self.away_since = {
            member.id: self.away_since.get(member.id, now)
            for member in self._record.people
            if member.id not in here
        }

    def tell(self, message: ServerMessage) -> None:
        encoded: dict[Codec, bytes] = {}
        for guest in self.guests:
            codec = guest.line.codec
            guest.line.write(encoded.get(codec) or encoded.setdefault(codec, codec.encode(message)))

    def tell_roster(self, asker: Guest | None = None) -> None:
        """To everyone if it has changed, and to the asker in any case."""
        roster: Roster = {"type": "roster", **messages.company(self._record, self.away_since)}
        if (encoded := MSGPACK.encode(roster)) != self._last_roster:
            self._last_roster = encoded
            self.tell(roster)
        elif asker:
            asker.send(roster)

    def tell_state(self, clock_ms: int | None) -> None:
        """Send everyone the latest step."""
        if self._record.game:
            codec = None
            for guest in self.guests:
                line, member = guest.line, guest.member
                if line.codec is not codec:
                    codec = line.codec
                    states = self._states[codec]
                    states.update(clock_ms)
                line.write(states.encode(member.seat) if member else states.for_spectators())

    def brief(self, guest: Guest, after: int, clock_ms: int | None) -> None:
        """Bring someone who has just arrived up to date."""
        record, seat = self._record, guest.member.seat if guest.member else None
        self.tell_roster(guest)
        if record.game:
            states = self._states[guest.line.codec]
            states.update(clock_ms)
            guest.line.write(states.with_history(seat, record.history(seat, after)))
        if record.rematch and guest.member:
            guest.send(record.rematch)

    def _replace(self, guest: Guest) -> None:
        self.remove(guest)
        guest.line.hang_up(CloseCode.REPLACED, "your seat was resumed elsewhere")
