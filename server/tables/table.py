"""A table in memory. Every request goes through `submit`, one at a time.

    new --its first request--> loaded --no client, and nothing pins it---> unloaded
     |                           |                                            ^
     +--- no such table ---------+--- it expires, or hits a fault ------------+

An unloaded table is never used again: the next request for its code makes a new object.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, NoReturn

from protocol.errors import CloseCode, Refused, refusal
from server.monitoring import log, type_and_place
from server.notices.sender import Kind
from server.store.base import Damaged, Unavailable, Uncertain
from server.store.peers import Status
from server.tables import messages, slow_clock
from server.tables.bot_moves import BotMoves
from server.tables.broadcaster import send_roster, send_state
from server.tables.client import Client, Told
from server.tables.entries import Entry, TooNew
from server.tables.node import RETRY_AFTER, Interrupted, Node
from server.tables.presence import Presence
from server.tables.record import Record, Sitter
from server.tables.table_log import Gone, TableLog, no_such_table
from server.tables.timer import Due, TableTimer


class Table:
    # These are set when it loads.
    record: Record
    presence: Presence
    timer: TableTimer
    bots: BotMoves

    _log: TableLog

    def __init__(self, code: str, node: Node, on_change: Callable[["Table"], None]) -> None:
        """`on_change` is called when it loads, when its roster may change, and when it unloads."""
        self.code, self.node = code, node
        self.id = 0  # its id in the store, once it has loaded
        self.stage: Literal["new", "loaded", "unloaded"] = "new"
        self._on_change = on_change
        self._lock = asyncio.Lock()
        self._pins = 0
        self._announced_step = -1
        self._votes_shown = self._is_deleted = False

    async def submit(
        self,
        decide: Callable[[], Entry | None] = lambda: None,
        answer: Callable[[], None] | None = None,
        *,
        refresh: bool = True,
        status: Status | None = None,
    ) -> Entry | None:
        """Save and apply the entry that `decide` returns, call `answer`, and tell everyone.

        `decide` may raise Refused, and is called again if another node appends first. With
        `refresh`, the table first catches up with other nodes, from `status` if that is given.
        Moves skip the refresh: if our copy is stale, the append fails and we retry.
        Raises Refused or Interrupted.
        """
        self.pin()
        try:
            async with self._lock:
                if self.stage == "unloaded":
                    raise no_such_table() if self._is_deleted else Interrupted
                try:
                    if self.stage == "new":
                        await self._load()
                    if refresh:
                        await self._refresh(status)
                    entry, mover_before = await self._commit(decide)
                    if answer:
                        answer()
                    self._announce(entry, roster=answer is not None)
                    if entry and self.presence.away_since:
                        self._send_notices(entry, mover_before)
                    return entry
                except (Refused, Interrupted):
                    raise
                except Exception as problem:
                    self._fail(problem)
        finally:
            self.unpin()

    async def close(self, reason: Literal["expired", "closed"]) -> None:
        """The table has been deleted: send its clients away, after any request under way."""
        async with self._lock:
            self._send_away(reason)

    def admit(
        self,
        client: Client,
        sitter: Sitter | None,
        token: str | None,
        language: str | None,
        after: int,
    ) -> None:
        """Put a client at the table. Call it in an `answer`, so that roster and state follow."""
        if client.channel.is_open:  # else it gave up waiting, and may have another socket by now
            self.presence.add(client, sitter)
            client.language, client.told = language, Told(after if self.record.game else -1)
            url = self.node.settings.public_url
            client.send(messages.joined(self.record, client.seat, token, language, url))

    def depart(self, client: Client) -> None:
        """A client goes, and keeps any seat."""
        seated = client.sitter is not None
        self.presence.remove(client)
        if seated or not self.presence.clients:
            self._announce(None)
        self._unload_if_idle()

    def pin(self) -> None:
        """Keep the table in memory until `unpin`, even with no client."""
        self._pins += 1

    def unpin(self) -> None:
        self._pins -= 1
        self._unload_if_idle()

    @contextmanager
    def pinned(self) -> Iterator[None]:
        self.pin()
        try:
            yield
        finally:
            self.unpin()

    def is_behind(self, status: Status) -> bool:
        return status.head > self.record.head or status.claims != self.presence.claims

    async def _load(self) -> None:
        node, self._log = self.node, await TableLog.load(self.node, self.code)
        self.id, self.record = self._log.id, self._log.record
        self.presence = Presence(self.id, self.record, node.clock, node.store.peers)
        self.timer = TableTimer(node, self.record, self.presence, self._on_due)
        self.bots = BotMoves(self.record)
        self.stage = "loaded"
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

    async def _commit(
        self, decide: Callable[[], Entry | None]
    ) -> tuple[Entry | None, Sitter | None]:
        """The entry that was saved, and who had to decide just before it."""
        while True:
            try:
                entry, mover = decide(), self.record.mover
            except Refused:
                if self.node.store.peers and await self._catch_up():
                    continue
                raise
            if entry is None or await self._log.append(entry):
                return entry, mover
            await self._catch_up()

    async def _catch_up(self) -> bool:
        """True if there was anything new."""
        head = self.record.head
        for entry in await self._log.read_new():
            self._announce(entry)
        return self.record.head > head

    def _announce(self, entry: Entry | None, roster: bool = False) -> None:
        record = self.record
        if record.game and record.game.step != self._announced_step:
            self._announced_step = record.game.step
            self.bots.note_step()
        if entry and entry["kind"] == "moved":
            self.timer.update()
            self._send_state()
            # A move changes the roster only if it clears a vote or ends the game.
            if not (roster or self._votes_shown or record.phase == "over"):
                return
        self.presence.update()
        self.timer.update()
        self._votes_shown = bool(record.asked)
        send_roster(record, self.presence)
        self._send_state()
        self._on_change(self)

    def _send_state(self) -> None:
        record = self.record
        clock_ms = self.timer.clock_ms
        if record.deadline and record.mover and not record.is_played_by_bot(record.mover):
            clock_ms = slow_clock.clock_ms(self.node, record.deadline)
        send_state(record, self.presence.clients, clock_ms)

    def _send_notices(self, entry: Entry, mover_before: Sitter | None) -> None:
        """Only the node that saved an entry sends its notices, so each is sent once."""
        record, mover = self.record, self.record.mover
        kind: Kind
        if record.series and record.phase == "lobby":  # when full, it waits for all to connect
            is_full = entry["kind"] == "joined" and len(record.sitters) == record.seats
            kind, readers = "invitation", record.people if is_full else []
        elif mover is None:
            kind, readers = "over", record.people if mover_before else []
        elif entry["kind"] == "warned":
            kind, readers = "clock", [mover]
        else:
            is_new = mover is not mover_before and not record.is_played_by_bot(mover)
            kind, readers = "turn", [mover] if is_new else []
        for reader in readers:
            if reader.player and reader.id in self.presence.away_since:
                rivals = [sitter.name for sitter in record.sitters if sitter is not reader]
                self.node.notices.send(reader.player, kind, self.code, rivals)

    def _on_due(self, due: Due) -> None:
        def decide() -> Entry | None:
            if self.timer.due is not due:  # something else has happened first
                return None
            if due.what == "deal":
                return {"kind": "started"}
            if due.what == "freed":
                return {"kind": "freed", "member": due.subject}
            if due.what == "back":
                return {"kind": "back", "member": due.subject}
            return self.bots.move(timed_out=due.what == "clock")

        # Charge the work to a client's address, choosing one that is within its budget if any is.
        addresses = [client.channel.address for client in self.presence.clients]
        address = min(addresses, key=self.node.work.is_over_budget)
        self.node.spawn(self.node.work.run(address, self.submit(decide, refresh=False)))

    def _fail(self, problem: Exception) -> NoReturn:
        """Handle a fault, with no harm to other tables.

        Raises Refused only if nothing was saved, as an `error` reply promises. Otherwise it closes
        this table's sockets and raises Interrupted.
        """
        node, loaded = self.node, self.stage == "loaded"
        if isinstance(problem, Gone):
            self._send_away("expired")
            raise no_such_table() from None
        if isinstance(problem, Unavailable | Uncertain):
            unavailable = node.outage(problem)
            if loaded and node.store.peers:
                node.store.peers.report_stall(self.id)
            if isinstance(problem, Unavailable):
                if loaded:
                    self.timer.restart(RETRY_AFTER)
                raise unavailable from None
        # Never log a whole code: it would let whoever reads the log watch the table.
        name = self.id if loaded else f"{self.code[:4]}****"
        code, reason = CloseCode.RESUME, "resume, and send again"
        if isinstance(problem, TooNew):
            log.error("table %s was written by a newer ladri: upgrade this one", name)
        elif not isinstance(problem, Uncertain):
            node.metrics.tables_broken.inc()
            cause = problem if isinstance(problem, Damaged) else type_and_place(problem)
            log.error("table %s is broken: %s", name, cause)
            if not loaded:
                raise refusal("table_broken", "this table's log cannot be read") from None
            code, reason = CloseCode.BROKEN, "this table hit a fault: try to resume"
        for client in self._unload():
            client.channel.close(code, reason)
        raise Interrupted from None

    def _send_away(self, reason: str) -> None:
        if self.stage == "loaded":
            self._is_deleted = True
            for client in self._unload():
                client.send({"type": "left", "reason": reason})

    def _unload_if_idle(self) -> None:
        if not self._pins and not (self.stage == "loaded" and self.presence.clients):
            self._unload()

    def _unload(self) -> list[Client]:
        """Returns whoever was still here."""
        before, self.stage = self.stage, "unloaded"
        clients = self.presence.clients.copy() if before == "loaded" else []
        for client in clients:
            self.presence.remove(client)
        if before == "loaded":
            self.timer.close()
        if before != "unloaded":
            self._on_change(self)
        return clients
