"""Rematches: making the new table, and telling those at the old one how it stands.

While anyone is at a finished table, its rematch is held in memory too. So it follows other nodes
as any table does, and its news needs no entry in the old log.

    no offer  --ask-->  offered  --link-->  tied: each change at either table is told
                           ^                  |   (with no new table, if that has expired)
                           +------------------+   the old table empties, or the new one unloads
"""

from dataclasses import dataclass, field
from functools import partial

from protocol.errors import Refused
from protocol.server_messages import RematchStatus
from protocol.text import name_key
from server.tables import decisions
from server.tables.client import Client
from server.tables.entries import Made, Newcomer
from server.tables.node import RETRY_AFTER
from server.tables.record import Member, Record
from server.tables.registry import Registry
from server.tables.table import Table


@dataclass(slots=True)
class _Pair:
    """A finished table's tie to its rematch."""

    code: str
    new: Table | None  # None if it has expired
    told: dict[Client, RematchStatus] = field(default_factory=dict)
    invited: set[Client] = field(default_factory=set)  # they have been sent `rematch`


class Rematches:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._pairs: dict[Table, _Pair] = {}  # by the old table
        self._old: dict[Table, Table] = {}  # by the new
        self._retrying: set[Table] = set()
        registry.listeners.append(self._on_change)

    def after(self, table: Table) -> Table | None:
        pair = self._pairs.get(table)
        return pair.new if pair else None

    def before(self, table: Table) -> Table | None:
        return self._old.get(table)

    async def ask(self, old: Table, client: Client, member: Member) -> None:
        """All who ask get the same table, unless that one has expired."""
        record = old.record
        await old.submit(lambda: decisions.check_over(record))
        if pair := self._pairs.get(old):
            pair.invited.discard(client)
        await self.link(old)
        if not self.after(old):
            creator, made = b"rematch %d" % old.id, self._first_entry(record)
            code = await self._registry.make(made, creator, client.channel.address, old.id)
            await old.submit(lambda: decisions.rematch(record, member.seat, code))
            await self.link(old)
        pair = self._pairs.get(old)
        if record.rematch and client.table == old.code and not (pair and client in pair.invited):
            client.send({**record.rematch, "seat": member.seat})
            if pair:
                pair.invited.add(client)

    async def link(self, old: Table) -> None:
        """Load the table's rematch, if it has one, and tell its clients what they do not know."""
        if not (code := self._unlinked(old)):
            self._tell(old)
            return
        new = self._registry.table(code)
        try:
            await new.submit(answer=lambda: self._tie(old, code, new))
        except Refused as refused:
            if refused.code == "no_such_table":
                self._tie(old, code, None)
            elif refused.code == "unavailable" and old not in self._retrying:
                self._retrying.add(old)
                self._registry.node.clock.call_later(RETRY_AFTER, partial(self._retry, old))

    def _retry(self, old: Table) -> None:
        self._retrying.remove(old)
        self._update(old)

    def _unlinked(self, old: Table) -> str | None:
        """The code of the rematch that this table should be tied to, and is not."""
        rematch, pair = old.record.rematch, self._pairs.get(old)
        if not rematch or not old.presence.clients or (pair and pair.code == rematch["table"]):
            return None
        return rematch["table"]

    def _tie(self, old: Table, code: str, new: Table | None) -> None:
        if self._unlinked(old) == code:
            self._untie(old)
            self._pairs[old] = _Pair(code, new)
            if new:
                new.hold()
                self._old[new] = old
                self._release_seats(old)
        self._tell(old)

    def _untie(self, old: Table) -> None:
        if (pair := self._pairs.pop(old, None)) and pair.new:
            del self._old[pair.new]
            pair.new.release()

    def _on_change(self, table: Table) -> None:
        if old := self._old.get(table):
            if table.unloaded:  # it has expired, or hit a fault
                self._untie(old)
            self._update(old)
        if table.id and table.record.rematch:
            self._update(table)

    def _update(self, old: Table) -> None:
        self._release_seats(old)
        if not old.presence.clients:
            self._untie(old)
        elif self._unlinked(old):
            self._registry.node.spawn(self.link(old))
        else:
            self._tell(old)

    def _release_seats(self, old: Table) -> None:
        """Only here does a token prove who declines: at the new table, anyone can give a name."""
        if new := self.after(old):
            for seat in new.record.held:
                if old.record.members[seat].gone:
                    decline = partial(decisions.decline, new.record, seat)
                    self._registry.node.spawn(new.submit(decline))

    def _tell(self, old: Table) -> None:
        if not (pair := self._pairs.get(old)):
            return
        status, clients = _status(old, pair.new), old.presence.clients
        before, pair.told = pair.told, {}
        pair.invited.intersection_update(clients)
        for client in clients:
            started = status["status"] == "started"
            welcome = client.seat in status["agreed"] if started else status["status"] == "open"
            if client.member and welcome and client not in pair.invited and old.record.rematch:
                pair.invited.add(client)
                offer = old.record.rematch
                asker = offer["seat"] if offer["seat"] in status["agreed"] else status["agreed"][0]
                client.send({**offer, "seat": asker})
            # With its code, a spectator could take a held seat by giving that player's name.
            pair.told[client] = status if client.member or started else {**status, "table": None}
            if pair.told[client] != before.get(client):
                client.send(pair.told[client])

    def _first_entry(self, old: Record) -> Made:
        made = self._registry.first_entry(old.deck, old.seats, old.public, old.clock_seconds)
        made["stand_ins"] = old.stand_ins
        made["members"] = [
            (bot.seat, Newcomer(name=bot.name, token=None, bot=bot.bot, randomness=None))
            for bot in old.members
            if bot.bot
        ]
        made["series"] = {
            "game": old.game_number + 1,
            "held": [(person.seat, person.name) for person in old.people],
            "host": old.host.name if old.host else "",
            "wins": {name_key(member.name): old.wins(member) for member in old.members},
        }
        return made


def _status(old: Table, new: Table | None) -> RematchStatus:
    agreed = _agreed(old, new) if new else []
    return {
        "type": "rematch_status",
        "status": "started" if new and new.record.game else "open" if agreed else "closed",
        "agreed": agreed,
        "table": new.code if new else None,
    }


def _agreed(old: Table, new: Table) -> list[int]:
    assert old.record.rematch
    if not (new.record.people or new.record.former):  # whoever asked is on their way
        asker = old.record.rematch["seat"]
        return [member.seat for member in old.presence.connected if member.seat == asker]
    there = new.record.people if new.record.game else new.presence.connected
    return sorted(member.seat for each in there if (member := old.record.named(each.name)))
