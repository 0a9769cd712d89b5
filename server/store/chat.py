"""The latest lines of each table's chat."""

import asyncio
from collections.abc import Collection
from contextlib import suppress

from server.store.base import MAX_CHAT_LINES, ChatRow, Database, StoreError
from server.store.queues import Batcher

_MAX_UNSAVED = 5000
_BETWEEN_TRIES = 0.5


class ChatLines:
    """A line that cannot be saved yet waits in memory, and `history` includes it."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._unsaved: list[ChatRow] = []
        self._retrying: asyncio.Task[None] | None = None
        self._writes = Batcher(self._save)
        self._reads = Batcher(self._read)  # batched, as all ask at once after a restart

    async def add(self, table: int, line: bytes, player: str | None) -> None:
        """Keep a line, unless the table is gone. If this raises, the line is saved later."""
        if len(self._unsaved) < _MAX_UNSAVED:
            self._unsaved.append(ChatRow(table, line, player))
        await self._writes.add(None)

    async def history(self, table: int) -> list[bytes]:
        """Oldest first."""
        unsaved = [row.line for row in self._unsaved if row.table == table]
        saved = (await self._reads.add(table))[table]
        # Drop duplicates: a line may have been saved during the read, or twice after a retry.
        return list(dict.fromkeys(saved + unsaved))[-MAX_CHAT_LINES:]

    async def erase(self, players: Collection[str]) -> None:
        await self._writes.add(None)
        await self._db.change("DELETE FROM chat WHERE player = ANY($1)", list(players))

    async def close(self) -> None:
        with suppress(StoreError):
            await self._writes.add(None)
        if self._retrying:
            self._retrying.cancel()
        await self._reads.drain()

    async def _read(self, tables: list[int]) -> dict[int, list[bytes]]:
        lines: dict[int, list[bytes]] = {table: [] for table in tables}
        query = "SELECT table_id, line FROM chat WHERE table_id = ANY($1) ORDER BY number"
        for table, line in await self._db.read(query, tables):
            lines[table].append(line)
        return lines

    async def _save(self, callers: list[None]) -> None:
        if rows := self._unsaved.copy():
            try:
                await self._db.add_chat(rows)
            except StoreError:
                self._retrying = self._retrying or asyncio.create_task(self._retry())
                raise
            del self._unsaved[: len(rows)]

    async def _retry(self) -> None:
        while self._unsaved:
            await asyncio.sleep(_BETWEEN_TRIES)
            with suppress(StoreError):
                await self._writes.add(None)
        self._retrying = None
