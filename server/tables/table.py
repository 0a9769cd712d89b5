"""A table in memory. Every request goes through `submit`, one at a time."""

import asyncio
from collections.abc import Callable
from typing import NoReturn

from protocol.errors import CloseCode, Refused, refusal
from server.monitoring import log, type_and_place
from server.store.base import Damaged, Unavailable, Uncertain
from server.store.peers import Status
from server.tables import messages
from server.tables.bot_moves import BotMoves
from server.tables.broadcaster import Broadcaster
from server.tables.client import Client
from server.tables.entries import Entry, TooNew
from server.tables.node import RETRY_AFTER, Interrupted, Node
from server.tables.presence import Presence
from server.tables.record import Member, Record
from server.tables.table_log import Gone, TableLog, no_such_table
from server.tables.timer import Due, TableTimer

_BOT_COSTS = {"hard": 4.0}  # for the work queue
_OTHER_COST = 0.8


class Table:
    """It loads at its first request, and unloads once it has no client and nothing holds it."""

    record: Record
    presence: Presence
    timer: TableTimer
    bots: BotMoves
    _log: TableLog
    _broadcaster: Broadcaster

    def __init__(self, code: str, node: Node, on_change: Callable[["Table"], None]) -> None:
        """`on_change` is called when it loads and unloads, and when its roster may have changed."""
        self.id = 0  # until it is loaded
        self.code, self.node = code, node
        self.unloaded = False
        self._on_change = on_change
        self._lock = asyncio.Lock()
        self._holds = 0

    async def submit(
        self,
        decide: Callable[[], Entry | None] = lambda: None,
        answer: Callable[[], None] | None = None,
        *,
        refresh: bool = True,
        status: Status | None = None,
    ) -> None:
        """Save and apply the entry that `decide` returns, call `answer`, and tell everyone.

        `decide` may raise Refused, and is asked again if another node gets in first. The table is
        first refreshed with what other nodes have done, from `status` if it is given. A move
        need not wait for that: it would lose the race. Raises Refused or Interrupted.
        """
        self.hold()
        try:
            async with self._lock:
                if self.unloaded:
                    raise Interrupted
                try:
                    if not self.id:
                        await self._load()
                    if refresh:
                        await self._refresh(status)
                    entry = await self._commit(decide)
                    if answer:
                        answer()
                    self._announce(entry, roster=answer is not None)
                except (Refused, Interrupted):
                    raise
                except Exception as problem:
                    self._fail(problem)
        finally:
            self.release()

    async def expire(self) -> None:
        """It is no longer in the store. Its clients are told, after any request under way."""
        async with self._lock:
            self._tell_expired()

    def admit(self, client: Client, member: Member | None, token: str | None, after: int) -> None:
        """In an `answer`: put a client at the table. Its roster and state follow."""
        if client.channel.is_open:  # else it gave up waiting, and may have another socket by now
            self.presence.add(client, member)
            client.wants_roster = True
            client.wants_events_after = after if self.record.game else None
            url = self.node.settings.public_url
            client.send(messages.joined(self.record, client.seat, token, url))

    def depart(self, client: Client) -> None:
        """A client goes, and keeps any seat."""
        seated = client.member is not None
        self.presence.remove(client)
        if seated or not self.presence.clients:
            self._announce(None)
        self._unload_if_idle()

    def hold(self) -> None:
        """Keep it in memory until `release`."""
        self._holds += 1

    def release(self) -> None:
        self._holds -= 1
        self._unload_if_idle()

    def lags(self, status: Status) -> bool:
        return status.head > self.record.head or status.claims != self.presence.claims

    async def _load(self) -> None:
        node, self._log = self.node, await TableLog.load(self.node, self.code)
        self.id, self.record = self._log.id, self._log.record
        self.presence = Presence(self.id, self.record, node.clock, node.store.peers)
        self.timer = TableTimer(node, self.record, self.presence, self._on_due)
        self.bots = BotMoves(self.record)
        self._broadcaster = Broadcaster(self.record, self.presence)
        self._on_change(self)

    async def _refresh(self, status: Status | None) -> None:
        if status is None:
            if not (peers := self.node.store.peers):
                return
            if not (found := await peers.look([self.id])):
                raise Gone
            status = found[self.id]
        if status.head > self.record.head:
            await self._catch_up()
        if status.claims != self.presence.claims:
            self.presence.set_claims(status.claims)
            self._announce(None)

    async def _commit(self, decide: Callable[[], Entry | None]) -> Entry | None:
        while True:
            try:
                entry = decide()
            except Refused:
                if self.node.store.peers and await self._catch_up():
                    continue
                raise
            if entry is None or await self._log.append(entry):
                return entry
            await self._catch_up()

    async def _catch_up(self) -> bool:
        """True if there was anything new."""
        head = self.record.head
        for entry in await self._log.read_new():
            self._announce(entry)
        return self.record.head > head

    def _announce(self, entry: Entry | None, roster: bool = False) -> None:
        if entry and entry["kind"] == "moved":
            self.bots.note_move()
            self.timer.update()
            self._broadcaster.send_state(self.timer.clock_ms)
            if not (roster or self._broadcaster.shows_votes or self.record.phase == "over"):
                return  # the roster is as it was
        self.presence.update()
        self.timer.update()
        self._broadcaster.send_roster()
        self._broadcaster.send_state(self.timer.clock_ms)
        self._on_change(self)

    def _on_due(self, due: Due) -> None:
        def decide() -> Entry | None:
            if self.timer.due is not due:  # something else has happened first
                return None
            if due.what == "deal":
                return {"kind": "started"}
            if due.what == "freed" or due.what == "back":
                return {"kind": due.what, "member": due.key}
            return self.bots.move(timed_out=due.what == "clock")

        async def act(address: str | None, cost: float) -> None:
            await self.node.work.turn(address, cost)
            await self.submit(decide, refresh=False)

        # It counts against someone for whom the table runs, and waits only if none can afford it.
        addresses = [client.channel.address for client in self.presence.clients]
        address = min(addresses, key=self.node.work.is_over_budget)
        level = self.record.mover and self.record.mover.bot
        self.node.spawn(act(address, _BOT_COSTS.get(level or "", _OTHER_COST)))

    def _fail(self, problem: Exception) -> NoReturn:
        """Only this table suffers, and an `error` still means that nothing was saved."""
        node = self.node
        if isinstance(problem, Gone):
            if self.id:
                self._tell_expired()
            raise no_such_table() from None
        if isinstance(problem, Unavailable | Uncertain):
            unavailable = node.outage(problem)
            if self.id and node.store.peers:
                node.store.peers.report_stall(self.id)
            if isinstance(problem, Unavailable):
                if self.id:
                    self.timer.restart(RETRY_AFTER)
                raise unavailable from None
        name = self.id or f"{self.code[:4]}****"  # a whole code would let the log's reader in
        code, reason = CloseCode.RESUME, "resume, and send again"
        if isinstance(problem, TooNew):
            log.error("table %s was written by a newer ladri: upgrade this one", name)
        elif not isinstance(problem, Uncertain):
            node.metrics.tables_broken.inc()
            cause = problem if isinstance(problem, Damaged) else type_and_place(problem)
            log.error("table %s is broken: %s", name, cause)
            if not self.id:
                raise refusal("table_broken", "this table's log cannot be read") from None
            code, reason = CloseCode.BROKEN, "this table hit a fault: try to resume"
        for client in self._unload():
            client.channel.close(code, reason)
        raise Interrupted from None

    def _tell_expired(self) -> None:
        for client in self._unload():
            client.send({"type": "left", "reason": "expired"})

    def _unload_if_idle(self) -> None:
        if not self._holds and not (self.id and self.presence.clients):
            self._unload()

    def _unload(self) -> list[Client]:
        """Returns whoever was still here."""
        if self.unloaded:
            return []
        self.unloaded = True
        clients = self.presence.clients.copy() if self.id else []
        for client in clients:
            self.presence.remove(client)
        if self.id:
            self.timer.close()
        self._on_change(self)
        return clients
