"""The public list of tables. However many ask at once, it is made once for all of them."""

import asyncio
import time
from collections.abc import Callable
from functools import cache, partial
from typing import cast

from protocol.codec import MSGPACK, Codec
from protocol.house_rules import DRAFT
from protocol.server_messages import Listing, Tables
from server.store.base import StoreError
from server.tables import messages
from server.tables.client import Client
from server.tables.registry import Registry
from server.tables.table import Table

# After making a list, pause for this many times as long as it took, so a flood cannot hog the CPU.
_PAUSE_FACTOR = 4
_LONGEST_PAUSE = 0.1
# Defaults for the fields that an earlier release did not store in a listing.
_BEFORE_HOUSE_RULES = {"deck": "standard", "house_rules": DRAFT, "stand_ins": True, "bots": []}

_Answer = Callable[[Codec, str | None], bytes] | StoreError


class Listings:
    def __init__(self, registry: Registry) -> None:
        self._node = registry.node
        self._attended: set[int] = set()  # the public tables with a player on this node
        self._waiting: list[asyncio.Future[_Answer]] = []
        self._busy = False
        registry.listeners.append(self._on_change)

    async def send(self, client: Client, language: str | None) -> None:
        """The list is made after this call, so it is never stale."""
        self._waiting.append(future := asyncio.get_running_loop().create_future())
        if not self._busy:
            self._busy = True
            self._node.spawn(self._answer_all())
        if isinstance(answer := await future, StoreError):
            raise answer
        client.channel.write(answer(client.channel.codec, language))

    def _on_change(self, table: Table) -> None:
        listed = table.stage == "loaded" and table.record.public and table.record.phase != "over"
        if listed and any(client.sitter for client in table.presence.clients):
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
            await asyncio.sleep(min(_PAUSE_FACTOR * (time.monotonic() - began), _LONGEST_PAUSE))
        self._busy = False

    async def _make(self) -> _Answer:
        try:
            found = await self._node.store.listings(list(self._attended))
        except StoreError as problem:
            return problem
        return cache(partial(_encode, found))


def _encode(stored: list[bytes], codec: Codec, language: str | None) -> bytes:
    message: Tables = {"type": "tables", "tables": []}
    for each in stored:
        listing = cast(Listing, _BEFORE_HOUSE_RULES | cast(dict[str, object], MSGPACK.decode(each)))
        messages.explain(listing, language)
        message["tables"].append(listing)
    return codec.encode(message)
