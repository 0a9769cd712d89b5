"""Chat, which is kept beside a table's log. A finished table shares that of its rematch."""

import secrets
from typing import cast

from protocol.codec import MSGPACK
from protocol.server_messages import Chat, ChatLine
from server.store.base import StoreError
from server.tables.broadcaster import broadcast
from server.tables.client import Client
from server.tables.record import Member
from server.tables.registry import Registry
from server.tables.rematch import Rematches
from server.tables.table import Table


class ChatRelay:
    """People want to talk most when something is wrong, so chat goes on while the store fails."""

    def __init__(self, registry: Registry, rematches: Rematches) -> None:
        self._registry, self._rematches, self._node = registry, rematches, registry.node

    async def say(self, table: Table, speaker: Member, text: str) -> None:
        id_, store = self._home(table), self._node.store
        key = secrets.token_urlsafe(6)
        line: ChatLine = {"seat": speaker.seat, "name": speaker.name, "text": text, "key": key}
        try:
            await store.add_chat(id_, MSGPACK.encode(line))
        except StoreError as problem:
            self._node.outage(problem)
        message: Chat = {"type": "chat", **line}
        self.deliver(id_, message)
        if store.peers:
            store.peers.say(id_, message)

    def deliver(self, id_: int, message: Chat) -> None:
        if home := self._registry.by_id.get(id_):
            for table in filter(None, (home, self._rematches.before(home))):
                broadcast(table.presence.clients, message)

    async def send_history(self, table: Table, client: Client) -> None:
        try:
            stored = await self._node.store.chat(self._home(table))
        except StoreError as problem:
            self._node.outage(problem)
            return
        if stored and client.table == table.code:
            lines = [cast(ChatLine, MSGPACK.decode(line)) for line in stored]
            client.send({"type": "chat_history", "lines": lines})

    def _home(self, table: Table) -> int:
        return (self._rematches.after(table) or table).id
