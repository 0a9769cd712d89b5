"""Who is connected to a table, here or on another node, and how long the rest have been away."""

from protocol.errors import CloseCode
from server.clock import Clock
from server.store.peers import Claim, Peers
from server.tables.client import Client
from server.tables.record import Record, Sitter


class Presence:
    def __init__(self, table: int, record: Record, clock: Clock, peers: Peers | None) -> None:
        self.clients: list[Client] = []  # on this node
        self.claims: list[Claim] = []
        self.away_since: dict[int, float] = {}  # by sitter, for the people who are not connected
        self._table, self._record, self._clock, self._peers = table, record, clock, peers
        self.update()

    @property
    def spectators(self) -> int:
        return sum(client.sitter is None for client in self.clients)

    @property
    def connected(self) -> list[Sitter]:
        return [sitter for sitter in self._record.people if sitter.id not in self.away_since]

    @property
    def is_deserted(self) -> bool:
        """Whether nobody is here, or everyone who could still move is away."""
        if not self.clients or not self.away_since:
            return not self.clients
        contenders = self._record.contenders
        return bool(contenders) and all(sitter.id in self.away_since for sitter in contenders)

    def away_for(self, sitter: Sitter) -> float | None:
        """None if they are connected."""
        since = self.away_since.get(sitter.id)
        return None if since is None else self._clock.now() - since

    def holdouts(self) -> list[Sitter]:
        """Who may vote to go on without the host or the mover, and has not yet voted."""
        record = self._record
        awaited = record.mover if record.game else record.host
        return [
            sitter
            for sitter in record.contenders
            if sitter is not awaited and not sitter.program
            if sitter.id not in self.away_since and sitter.id not in record.asked
        ]

    def is_remote(self, sitter: Sitter) -> bool:
        """Whether their socket was last known to be open on another node, even a dead one."""
        return any(claim.member == sitter.id and claim.elsewhere for claim in self.claims)

    def add(self, client: Client, sitter: Sitter | None) -> None:
        if sitter:
            same_seat = [other for other in self.clients if other.sitter is sitter]
            # The nodes' clocks may disagree, so the ticket is raised above every known earlier one.
            earlier = [other.ticket for other in same_seat]
            earlier += [claim.ticket for claim in self.claims if claim.member == sitter.id]
            client.ticket = max(client.ticket, max(earlier, default=0) + 1)
            for other in same_seat:
                self._replace(other)
            if self._peers:
                self._peers.claim(self._table, sitter.id, client.ticket, here=True)
        client.table, client.sitter = self._record.code, sitter
        self.clients.append(client)

    def remove(self, client: Client) -> None:
        if client.sitter and self._peers:
            self._peers.claim(self._table, client.sitter.id, client.ticket, here=False)
        client.table = client.sitter = client.language = None
        client.idle_since = self._clock.now()
        self.clients.remove(client)

    def set_claims(self, claims: list[Claim]) -> None:
        """Learn who is connected to other nodes."""
        self.claims = claims
        tickets = {claim.member: claim.ticket for claim in claims}
        for client in self.clients.copy():
            if client.sitter and tickets.get(client.sitter.id, 0) > client.ticket:
                self._replace(client)

    def update(self) -> None:
        """Send away those who have lost their seats, and note who is missing."""
        for client in self.clients.copy():
            if client.sitter and (reason := client.sitter.gone):
                self.remove(client)
                client.send({"type": "left", "reason": reason})
        here = {client.sitter.id for client in self.clients if client.sitter}
        here.update(claim.member for claim in self.claims if claim.elsewhere and claim.alive)
        now, people = self._clock.now(), [sitter.id for sitter in self._record.people]
        self.away_since = {id_: self.away_since.get(id_, now) for id_ in people if id_ not in here}

    def restart_absences(self) -> None:
        self.away_since = dict.fromkeys(self.away_since, self._clock.now())

    def _replace(self, client: Client) -> None:
        self.remove(client)
        client.channel.close(CloseCode.REPLACED, "your seat was resumed elsewhere")
