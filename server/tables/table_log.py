"""One table's log in the store, and the record that is kept in step with it."""

from collections.abc import Iterator
from typing import Self

from protocol.errors import Refused, refusal
from protocol.replay import Move
from server.game.rules import replay_move
from server.game.state import Game
from server.monitoring import log
from server.store.base import Row
from server.tables.entries import Entry, pack, unpack
from server.tables.node import Node
from server.tables.record import Record
from server.tables.slow_clock import due_at
from server.tables.summary import summary


class Gone(Exception):
    """The table has expired, or never was."""


def no_such_table() -> Refused:
    return refusal("no_such_table", "there is no table with that code: it may have expired")


class TableLog:
    def __init__(self, node: Node, id_: int, record: Record) -> None:
        self.id, self.record, self._node = id_, record, node
        self._trial: Game | None = None

    @classmethod
    async def load(cls, node: Node, code: str) -> Self:
        id_ = await node.store.find(code)
        bodies = id_ and await node.store.read(id_, 0)
        if not id_ or not bodies:
            raise Gone
        made, *rest = (unpack(body, number) for number, body in enumerate(bodies, 1))
        assert made["kind"] == "made"
        record = Record(code, made)
        for entry in rest:
            record.apply(entry)
        return cls(node, id_, record)

    async def append(self, entry: Entry) -> bool:
        """Save the entry, and then apply it. False if another node appended first."""
        record, now = self.record, self._node.clock.wall()
        number, phase = record.head + 1, record.phase
        # The row describes the table after the entry, so the entry is applied to a copy first.
        game = self._try_out(entry) if entry["kind"] == "moved" else None
        # Most entries are moves that change nothing in the table's summary, and need no time.
        is_routine = game and game.phase != "over" and not record.slow
        if not is_routine:
            entry["at"] = now
        body = pack(entry, number)
        entry = unpack(body, number)  # apply what was saved, exactly as a later reload will
        if game and is_routine:
            row = Row(self.id, number, body, int(now), game.to_act, None, None)
        else:
            ahead = record.preview(entry)
            to_act = ahead.game.to_act if ahead.game else None
            row = Row(self.id, number, body, int(now), to_act, due_at(ahead), summary(ahead))
        if not await self._node.store.append(row):
            return False
        record.apply(entry)
        self._trial = game
        self._report(entry, phase)
        return True

    async def read_new(self) -> Iterator[Entry]:
        """What other nodes have saved. Each entry is applied as it is yielded."""
        bodies = await self._node.store.read(self.id, self.record.head)
        if bodies is None:
            raise Gone
        return map(self._apply, bodies)

    def _try_out(self, move: Move) -> Game:
        """The game as it will be after a move, which nobody may see until it is saved.

        The move is made on a copy, which is reused while it is at the same step as the real game:
        making each move twice costs far less than copying the game each time.
        """
        real = self.record.game
        assert real
        game, self._trial = self._trial, None
        if game is None or game.step != real.step:
            game = real.copy()
        replay_move(game, move)
        return game

    def _apply(self, body: bytes) -> Entry:
        entry = unpack(body, self.record.head + 1)
        self.record.apply(entry)
        return entry

    def _report(self, entry: Entry, phase_before: str) -> None:
        node, game = self._node, self.record.game
        if node.store.peers:
            node.store.peers.hint(self.id)
        if entry["kind"] == "moved":
            node.metrics.moves.inc()
        if game and phase_before == "lobby":
            log.info("table %d began with %d players", self.id, self.record.seats)
        elif game and game.reason and phase_before == "playing":
            node.metrics.games.inc()
            log.info("table %d ended (%s) in round %d", self.id, game.reason, game.round)
