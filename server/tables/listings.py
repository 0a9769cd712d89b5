"""The public list of tables. However many ask at once, it is made once for all of them."""

import asyncio
import time
from collections.abc import Callable
from functools import cache
from typing import cast

from protocol.codec import MSGPACK, Codec
from protocol.server_messages import Listing, Tables
from server.store.base import StoreError
from server.tables.client import Client
from server.tables.registry import Registry
from server.tables.table import Table

_REST = 4  # times as long as it took, before it is made again
_LONGEST_REST = 0.1

_Answer = Callable[[Codec], bytes] | StoreError


class Listings:
    def __init__(self, registry: Registry) -> None:
        self._node = registry.node
        self._attended: set[int] = set()  # the public tables with a player on this node
        self._waiting: list[asyncio.Future[_Answer]] = []
        self._busy = False
        registry.listeners.append(self._on_change)

    async def send(self, client: Client) -> None:
        """The list is made after this call, so it is never stale."""
        self._waiting.append(future := asyncio.get_running_loop().create_future())
        if not self._busy:
            self._busy = True
            self._node.spawn(self._answer_all())
        if isinstance(answer := await future, StoreError):
            raise self._node.outage(answer)
        client.channel.write(answer(client.channel.codec))

    def _on_change(self, table: Table) -> None:
        if not table.id or not table.record.public:
            return
        if table.record.phase != "over" and any(each.member for each in table.presence.clients):
            self._attended.add(table.id)
        else:
            self._attended.discard(table.id)

    async def _answer_all(self) -> None:
        while waiting := self._waiting:
            self._waiting, began = [], time.monotonic()
            answer = await self._make()
            for future in waiting:
                if not future.cancelled():
                    future.set_result(answer)
            await asyncio.sleep(min(_REST * (time.monotonic() - began), _LONGEST_REST))
        self._busy = False

    async def _make(self) -> _Answer:
        try:
            found = await self._node.store.listings(list(self._attended))
        except StoreError as problem:
            return problem
        listed = [cast(Listing, MSGPACK.decode(listing)) for listing in found]
        message: Tables = {"type": "tables", "tables": listed}
        return cache(lambda codec: codec.encode(message))
