"""Keeps this node's tables up to date with what other nodes do at them."""

import asyncio

from server.store.base import Unavailable
from server.store.peers import Peers, Status
from server.tables.chat import ChatRelay
from server.tables.registry import Registry
from server.tables.table import Table

_POLL = 1.0
_TABLES_PER_LOOK = 500


class ClusterFollower:
    def __init__(self, registry: Registry, chat: ChatRelay, peers: Peers) -> None:
        self._registry, self._node, self._peers = registry, registry.node, peers
        self._hinted: set[int] = set()
        self._has_hints = asyncio.Event()
        self._following: set[Table] = set()
        self._node.spawn(peers.run(self._on_hint, chat.deliver, self._on_stall))
        self._node.spawn(self._poll())
        self._node.spawn(self._take_hints())

    def _on_hint(self, tables: list[int]) -> None:
        if loaded := [id_ for id_ in tables if id_ in self._registry.by_id]:
            self._hinted.update(loaded)
            self._has_hints.set()

    def _on_stall(self, id_: int) -> None:
        """Another node could not save a move: restart the timer, so that nobody loses time."""
        if table := self._registry.by_id.get(id_):
            table.timer.restart()

    async def _take_hints(self) -> None:
        while True:
            await self._has_hints.wait()
            self._has_hints.clear()
            hinted, self._hinted = self._hinted, set()
            await self._look(list(hinted))

    async def _poll(self) -> None:
        """Check every loaded table: a hint can be missed, and a node that dies gives none."""
        while True:
            await asyncio.sleep(_POLL)
            await self._look(list(self._registry.by_id))

    async def _look(self, ids: list[int]) -> None:
        loaded = self._registry.by_id
        for start in range(0, len(ids), _TABLES_PER_LOOK):
            some = ids[start : start + _TABLES_PER_LOOK]
            try:
                statuses = await self._peers.look(some)
            except Unavailable as problem:
                self._node.outage(problem)
                for table in loaded.values():
                    table.timer.restart()
                return
            for id_ in loaded.keys() & some:
                if id_ not in statuses:
                    self._node.spawn(loaded[id_].close("expired"))
                elif loaded[id_].is_behind(statuses[id_]):
                    self._follow_soon(loaded[id_], statuses[id_])

    def _follow_soon(self, table: Table, status: Status) -> None:
        if table in self._following:
            self._hinted.add(table.id)  # look again once the present catch-up is done
            return

        async def follow() -> None:
            try:
                await table.submit(status=status)
            finally:
                self._following.remove(table)
                if table.id in self._hinted:
                    self._has_hints.set()

        self._following.add(table)
        self._node.spawn(follow())
