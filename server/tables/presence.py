"""Who is connected to a table, here or on another node, and for how long the others have not."""

from protocol.errors import CloseCode
from server.clock import Clock
from server.store.peers import Claim, Peers
from server.tables.client import Client
from server.tables.record import Member, Record


class Presence:
    def __init__(self, table: int, record: Record, clock: Clock, peers: Peers | None) -> None:
        self.clients: list[Client] = []  # on this node
        self.claims: list[Claim] = []
        self.away_since: dict[int, float] = {}  # by member, for the people who are not connected
        self._seated_since: dict[int, float] = {}  # by member, in the lobby
        self._table, self._record, self._clock, self._peers = table, record, clock, peers
        self.update()

    @property
    def spectators(self) -> int:
        return sum(client.member is None for client in self.clients)

    @property
    def connected(self) -> list[Member]:
        return [member for member in self._record.people if member.id not in self.away_since]

    def away_for(self, member: Member) -> float | None:
        """None if they are connected."""
        since = self.away_since.get(member.id)
        return None if since is None else self._clock.now() - since

    def seated_for(self, member: Member) -> float:
        """How long they have waited in the lobby, as far as this node has seen."""
        return self._clock.now() - self._seated_since[member.id]

    def is_remote(self, member: Member) -> bool:
        """Whether their socket was last known to be open on another node, alive or not."""
        return any(claim.member == member.id and claim.elsewhere for claim in self.claims)

    def add(self, client: Client, member: Member | None) -> None:
        if member:
            rivals = [other for other in self.clients if other.member is member]
            # Whatever the nodes' clocks say, it outranks all that is known to have come before.
            earlier = [other.ticket for other in rivals]
            earlier += [claim.ticket for claim in self.claims if claim.member == member.id]
            client.ticket = max(client.ticket, max(earlier, default=0) + 1)
            for other in rivals:
                self._replace(other)
            if self._peers:
                self._peers.claim(self._table, member.id, client.ticket, here=True)
        client.table, client.member = self._record.code, member
        self.clients.append(client)

    def remove(self, client: Client) -> None:
        if client.member and self._peers:
            self._peers.claim(self._table, client.member.id, client.ticket, here=False)
        client.table, client.member, client.idle_since = None, None, self._clock.now()
        self.clients.remove(client)

    def set_claims(self, claims: list[Claim]) -> None:
        """Learn who is connected to other nodes."""
        self.claims = claims
        tickets = {claim.member: claim.ticket for claim in claims}
        for client in self.clients.copy():
            if client.member and tickets.get(client.member.id, 0) > client.ticket:
                self._replace(client)

    def update(self) -> None:
        """Send away those who have lost their seats, and note who is missing."""
        for client in self.clients.copy():
            if client.member and (reason := client.member.gone):
                self.remove(client)
                client.send({"type": "left", "reason": reason})
        here = {client.member.id for client in self.clients if client.member}
        here.update(claim.member for claim in self.claims if claim.elsewhere and claim.alive)
        now, people = self._clock.now(), [member.id for member in self._record.people]
        self.away_since = {id_: self.away_since.get(id_, now) for id_ in people if id_ not in here}
        waiting = [] if self._record.game else people
        self._seated_since = {id_: self._seated_since.get(id_, now) for id_ in waiting}

    def forgive_absence(self) -> None:
        self.away_since = dict.fromkeys(self.away_since, self._clock.now())

    def _replace(self, client: Client) -> None:
        self.remove(client)
        client.channel.close(CloseCode.REPLACED, "your seat was resumed elsewhere")
