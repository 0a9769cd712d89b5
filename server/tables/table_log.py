"""One table's log in the store, and the record that is kept level with it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Self

from protocol.errors import Refused, refusal
from server.monitoring import log
from server.store.base import Phase, Row, StoreError
from server.tables import messages
from server.tables.entries import Entry, pack, unpack
from server.tables.node import Node
from server.tables.record import Record


class Gone(Exception):
    """The table has expired, or never was."""


def no_such_table() -> Refused:
    return refusal("no_such_table", "there is no table with that code: it may have expired")


class TableLog:
    def __init__(self, node: Node, id_: int, record: Record) -> None:
        self.id, self.record, self._node = id_, record, node

    @classmethod
    async def load(cls, node: Node, code: str) -> Self:
        id_ = await node.store.find(code)
        bodies = id_ and await node.store.read(id_, 0)
        if not id_ or not bodies:
            raise Gone
        made, *rest = (unpack(body, number) for number, body in enumerate(bodies, 1))
        assert made["kind"] == "made"
        self = cls(node, id_, Record(code, made))
        for entry in rest:
            self.record.apply(entry)
        self._finish_if_over()
        return self

    async def append(self, entry: Entry) -> bool:
        """Save the entry, and then apply it. False if another node's got there first."""
        number = self.record.head + 1
        body = pack(entry, number)
        if not await self._node.store.append(self._row(number, body, entry)):
            return False
        # From the saved bytes, so that a live table and a replayed one cannot differ.
        self.record.apply(unpack(body, number))
        self._report(entry)
        return True

    async def read_new(self) -> Iterator[Entry]:
        """What other nodes have saved. Each entry is applied as it is yielded."""
        bodies = await self._node.store.read(self.id, self.record.head)
        if bodies is None:
            raise Gone
        return map(self._apply, bodies)

    def _apply(self, body: bytes) -> Entry:
        entry = unpack(body, self.record.head + 1)
        self.record.apply(entry)
        return entry

    def _row(self, number: int, body: bytes, entry: Entry) -> Row:
        """A table's summary is saved with the entry that changes it, so this looks ahead."""
        at = int(self._node.clock.wall())
        if entry["kind"] == "moved":
            return Row(self.id, number, body, at)
        ahead = self.record.preview(entry)
        phase: Phase = ahead.phase
        if not ahead.people:  # then it counts against nobody's quota
            phase = "over" if ahead.game else "deserted"
        return Row(self.id, number, body, at, phase, messages.listing(ahead))

    def _report(self, entry: Entry) -> None:
        node, game = self._node, self.record.game
        if node.store.peers:
            node.store.peers.hint(self.id)
        if entry["kind"] == "moved":
            node.metrics.moves.inc()
            if game and game.reason:
                node.metrics.games.inc()
                log.info("table %d ended (%s) in round %d", self.id, game.reason, game.round)
                self._finish_if_over()
        elif game and entry["kind"] in ("joined", "started"):
            log.info("table %d began with %d players", self.id, self.record.seats)

    def _finish_if_over(self) -> None:
        """Only a move that has been made shows that it was the last, so the summary follows it.

        If that write is lost, the table's next load makes up for it.
        """

        async def finish() -> None:
            with suppress(StoreError):
                await self._node.store.finish(self.id)

        if self.record.phase == "over":
            self._node.spawn(finish())
