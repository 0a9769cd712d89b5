"""A table in memory: it keeps its record level with its log, and its guests with its record.

All work is done inside `async with table`, which gives one thing at a time, keeps the table in
memory meanwhile, and decides what each kind of failure means.
"""

import asyncio
from collections.abc import Callable
from types import TracebackType
from typing import NoReturn

from protocol.errors import CloseCode, Refused, refusal
from server.game.turns import may_end
from server.monitoring import log, whereabouts
from server.store.base import Damaged, Row, Unavailable, Uncertain
from server.store.peers import Status
from server.tables import judge, messages
from server.tables.audience import Audience, Guest
from server.tables.entries import Entry, TooNew, pack, unpack
from server.tables.node import RETRY_AFTER, Interrupted, Node
from server.tables.pacer import Due, Pacer
from server.tables.record import Record


def no_such_table() -> Refused:
    return refusal("no_such_table", "there is no table with that code: it may have expired")


class Table:
    record: Record
    audience: Audience
    pacer: Pacer

    def __init__(
        self,
        code: str,
        node: Node,
        on_load: Callable[["Table"], None],
        on_unload: Callable[["Table"], None],
    ) -> None:
        self.id = 0  # until it is loaded
        self.code, self.node = code, node
        self._on_load, self._on_unload = on_load, on_unload
        self._lock = asyncio.Lock()
        self._callers = 0
        self._unloaded = False

    async def __aenter__(self) -> None:
        self._callers += 1
        try:
            await self._lock.acquire()
        except asyncio.CancelledError:
            self._callers -= 1
            raise
        if self._unloaded:
            self._release()
            raise Interrupted

    async def __aexit__(
        self, kind: object, problem: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            if isinstance(problem, Exception) and not isinstance(problem, Refused | Interrupted):
                self._fail(problem)
        finally:
            self._release()

    async def refresh(self) -> None:
        """Load the table, or learn what other nodes have done at it."""
        if not self.id:
            await self._load()
        if peers := self.node.store.peers:
            await self.follow((await peers.look([self.id])).get(self.id))

    def lags(self, status: Status | None) -> bool:
        return not status or status.head > self.record.head or status.claims != self.audience.claims

    async def follow(self, status: Status | None) -> None:
        if status is None or status.head > self.record.head:
            await self._catch_up()
        if status and status.claims != self.audience.claims:
            self.audience.heed(status.claims)
            self.settle()

    async def commit(self, decide: Callable[[], Entry | None]) -> Entry | None:
        """Save and apply what `decide` returns. The caller must then `announce` it, at once.

        If another node has got in first, `decide` is asked again.
        """
        store, record = self.node.store, self.record
        while True:
            try:
                entry = decide()
            except Refused:
                if store.peers and await self._catch_up():
                    continue
                raise
            if entry is None:
                return None
            number = record.head + 1
            body = pack(entry, number)
            if await store.append(self._row(number, body, entry)):
                record.apply(unpack(body, number))
                self._note(entry)
                return entry
            await self._catch_up()

    def announce(self, entry: Entry | None, asker: Guest | None = None) -> None:
        """Tell everyone here of the entry that was just applied. The asker gets a roster anyway."""
        if entry is None:
            self.settle(asker)
        elif entry["kind"] == "moved":
            self.pacer.update()
            self.audience.tell_state(self.pacer.clock_ms)
            if self.record.phase == "over":
                self.settle()
        elif entry["kind"] == "rematched":
            assert self.record.rematch
            for guest in self.audience.guests:
                if guest.member:
                    guest.send(self.record.rematch)
        else:
            for guest in self.audience.guests.copy():
                if guest.member and guest.member.token is None:
                    self.audience.remove(guest)
                    guest.send({"type": "left", "reason": entry["kind"]})
            self.settle(asker)
            if entry["kind"] in ("joined", "started"):
                self.audience.tell_state(self.pacer.clock_ms)

    def settle(self, asker: Guest | None = None) -> None:
        """Call when someone has come or gone."""
        self.audience.count_heads()
        self.audience.tell_roster(asker)
        self.pacer.update()

    def depart(self, guest: Guest) -> None:
        """A guest goes, and keeps any seat."""
        seated = guest.member is not None
        self.audience.remove(guest)
        if seated or not self.audience.guests:
            self.settle()
        self._unload_if_idle()

    async def _load(self) -> None:
        node = self.node
        async with node.loading:
            id_ = await node.store.find(self.code)
            bodies = id_ and await node.store.read(id_, 0)
        if not id_ or not bodies:
            raise no_such_table()
        made, *rest = (unpack(body, number) for number, body in enumerate(bodies, 1))
        assert made["kind"] == "made"
        self.record = Record(self.code, made)
        for entry in rest:
            self.record.apply(entry)
        self.audience = Audience(id_, self.record, node.clock, node.store.peers)
        self.pacer = Pacer(node, self.record, self.audience, self._on_due)
        self.id = id_
        self._on_load(self)

    async def _catch_up(self) -> bool:
        """True if there was anything new."""
        bodies = await self.node.store.read(self.id, self.record.head)
        if bodies is None:
            for guest in self._unload():
                guest.send({"type": "left", "reason": "expired"})
            raise no_such_table()
        for body in bodies:
            entry = unpack(body, self.record.head + 1)
            self.record.apply(entry)
            self.announce(entry)
        return bool(bodies)

    def _row(self, number: int, body: bytes, entry: Entry) -> Row:
        """A table's summary is saved with the entry that changes it, so this looks ahead."""
        at, game = int(self.node.clock.wall()), self.record.game
        if entry["kind"] == "moved" and game and not may_end(game):
            return Row(self.id, number, body, at)
        ahead = self.record.preview(entry)
        # A game that everyone has left is as good as over, for its maker's quota and for expiry.
        phase = "over" if ahead.game and not ahead.people else ahead.phase
        return Row(self.id, number, body, at, phase, messages.listing(ahead))

    def _note(self, entry: Entry) -> None:
        node, game = self.node, self.record.game
        if node.store.peers:
            node.store.peers.hint(self.id)
        if entry["kind"] == "moved":
            node.metrics.moves.inc()
            if game and game.reason:
                node.metrics.games.inc()
                log.info("table %d ended (%s) in round %d", self.id, game.reason, game.round)
        elif game and entry["kind"] in ("joined", "started"):
            log.info("table %d began with %d players", self.id, self.record.seats)

    def _on_due(self, due: Due) -> None:
        self.node.spawn(self._act_unasked(due))

    async def _act_unasked(self, due: Due) -> None:
        """Do what has fallen due, unless something else has happened first."""
        record, thinker = self.record, self.node.thinker
        planned = await thinker.think_ahead(record) if self.pacer.due is due else None

        def decide() -> Entry | None:
            if self.pacer.due is not due:
                return None
            if due.what == "freed" or due.what == "back":
                return {"kind": due.what, "member": due.key}
            return judge.bot_move(record, planned or thinker.choose(record), due.what == "clock")

        async with self:
            if entry := await self.commit(decide):
                self.announce(entry)

    def _fail(self, problem: Exception) -> NoReturn:
        if isinstance(problem, Unavailable):
            if self.id:
                self.pacer.restart(RETRY_AFTER)
            raise self.node.outage(problem) from None
        if isinstance(problem, Uncertain | TooNew):
            if isinstance(problem, Uncertain):
                self.node.outage(problem)
            else:
                log.error("table %s was written by a newer ladri: upgrade this one", self._name)
            for guest in self._unload():
                guest.line.hang_up(CloseCode.RESUME, "resume, and send again")
            raise Interrupted from None
        self.node.metrics.tables_broken.inc()
        cause = problem if isinstance(problem, Damaged) else whereabouts(problem)
        log.error("table %s is broken: %s", self._name, cause)
        if not self.id:
            raise refusal("table_broken", "this table's log cannot be read") from None
        for guest in self._unload():
            guest.line.hang_up(CloseCode.BROKEN, "this table hit a fault: try to resume")
        raise Interrupted from None

    @property
    def _name(self) -> str:
        """For the log. A whole code would let its reader in."""
        return str(self.id) if self.id else f"{self.code[:4]}****"

    def _release(self) -> None:
        self._lock.release()
        self._callers -= 1
        self._unload_if_idle()

    def _unload_if_idle(self) -> None:
        if not self._callers and not (self.id and self.audience.guests):
            self._unload()

    def _unload(self) -> list[Guest]:
        """Returns whoever was still here."""
        if self._unloaded:
            return []
        self._unloaded = True
        self._on_unload(self)
        if not self.id:
            return []
        self.pacer.close()
        guests = self.audience.guests.copy()
        for guest in guests:
            self.audience.remove(guest)
        return guests
