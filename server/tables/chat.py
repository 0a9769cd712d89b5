"""Chat, which is kept beside a table's log. A finished table uses its rematch's chat.

A private table's chat is for its players. A spectator gets only what is said while they watch an
unfinished game. A newcomer to a rematch gets nothing from before they sat down.
"""

import secrets
from typing import NotRequired, cast

from typing_extensions import TypedDict

from protocol.codec import MSGPACK
from protocol.server_messages import Chat, ChatLine
from server.store.base import StoreError
from server.tables.broadcaster import broadcast
from server.tables.client import Client
from server.tables.record import Sitter
from server.tables.registry import Registry
from server.tables.rematch import Rematches
from server.tables.table import Table


class _StoredLine(TypedDict):
    seat: int
    name: str
    text: str
    key: str  # the line's random id, and not a player's key
    player: NotRequired[str | None]
    at: NotRequired[float]


class ChatRelay:
    """People want to talk most when something is wrong, so chat goes on while the store fails."""

    def __init__(self, registry: Registry, rematches: Rematches) -> None:
        self._registry, self._rematches, self._node = registry, rematches, registry.node

    async def say(self, table: Table, speaker: Sitter, text: str) -> None:
        id_, store = self._home(table), self._node.store
        line: _StoredLine = {
            "seat": speaker.seat,
            "name": speaker.name,
            "text": text,
            "key": secrets.token_urlsafe(6),
            "player": speaker.player,
            "at": self._node.clock.wall(),
        }
        message: Chat = {"type": "chat", "table": table.code, **self._shown(line)}
        try:
            await store.chat.add(id_, MSGPACK.encode(line), speaker.player)
        except StoreError as problem:
            self._node.outage(problem)
        self.deliver(id_, message)
        if store.peers:
            store.peers.say(id_, message)

    def deliver(self, id_: int, message: Chat) -> None:
        """Send a line to a table and to the game that it is a rematch of, each under its code."""
        if not (home := self._registry.by_id.get(id_)):
            return
        for table in filter(None, (home, self._rematches.previous_of(home))):
            record = table.record
            to_all = record.public or (table.code == message["table"] and record.phase != "over")
            listeners = [client for client in table.presence.clients if client.sitter or to_all]
            broadcast(listeners, {**message, "table": table.code})

    async def send_history(self, table: Table, client: Client) -> None:
        if not (client.sitter or table.record.public):
            return
        since = client.sitter.chat_since if client.sitter and not table.record.public else 0
        try:
            stored = await self._node.store.chat.history(self._home(table))
        except StoreError as problem:
            self._node.outage(problem)
            return
        said = (cast(_StoredLine, MSGPACK.decode(line)) for line in stored)
        lines = [self._shown(line) for line in said if not since or line.get("at", 0) > since]
        if lines and client.table == table.code:
            client.send({"type": "chat_history", "table": table.code, "lines": lines})

    def _shown(self, line: _StoredLine) -> ChatLine:
        age = max(0, int(self._node.clock.wall() - line["at"])) if "at" in line else None
        return {
            "seat": line["seat"],
            "name": line["name"],
            "text": line["text"],
            "key": line["key"],
            "player": line.get("player"),
            "age_seconds": age,
        }

    def _home(self, table: Table) -> int:
        """The id of the table under which this table's chat is stored."""
        return (self._rematches.rematch_of(table) or table).id
