"""What every store promises.

StoreError
    Unavailable   it failed, and certainly changed nothing
    Uncertain     it failed, and may have been saved all the same
    Damaged       a log cannot be read as it was written
    Full          there are too many unfinished tables
    CannotOpen    the database cannot be used at all
        InUse     ... because another server has it
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Literal, NamedTuple

from server.store.batcher import Batcher
from server.store.peers import Peers

SCHEMA_VERSION = 2
MAX_CHAT_LINES = 50
MAX_LISTINGS = 100
MAX_EXPIRED = 20  # in one call, so that moves get their turn between calls

_TRIES_TO_FIND_OUT, _PAUSE = 12, 0.25

# A lobby that everyone has left is "deserted": it counts against no quota, and expires as a lobby.
Phase = Literal["lobby", "deserted", "playing", "over"]


class StoreError(Exception):
    pass


class Unavailable(StoreError):
    pass


class Uncertain(StoreError):
    pass


class Damaged(StoreError):
    pass


class Full(StoreError):
    pass


class CannotOpen(StoreError):
    pass


class InUse(CannotOpen):
    pass


class Row(NamedTuple):
    """An entry, and what it changes in its table's summary."""

    table: int
    number: int  # from 1
    body: bytes  # unlike any other body, so that its writer can recognise it
    at: int  # seconds since the epoch
    phase: Phase | None = None  # None leaves both this and `listing` as they were
    listing: bytes | None = None  # None keeps the table off the public list


class NewTable(NamedTuple):
    """A table in its lobby, with its first entry."""

    code: str
    creator: bytes  # the same creator never makes a second table
    origin: str | None  # whose quota it counts against
    body: bytes
    at: int
    listing: bytes | None
    chat_from: int | None = None  # the table whose chat it starts with a copy of


class ChatRow(NamedTuple):
    table: int
    line: bytes


class Quota(NamedTuple):
    """How many unfinished tables there may be."""

    per_origin: int
    total: int

    def check(self, from_origin: int, in_all: int) -> None:
        if from_origin >= self.per_origin:
            raise Full(f"your address already has {self.per_origin} unfinished tables")
        if in_all >= self.total:
            raise Full("this server has as many unfinished tables as it allows")


def check_version(found: int, name: str) -> None:
    if found > SCHEMA_VERSION:
        raise CannotOpen(
            f"{name} was made by a newer ladri (schema {found}; this one knows {SCHEMA_VERSION}) "
            "and was left untouched: upgrade ladri"
        )


class Store(ABC):
    peers: Peers | None = None  # None if no other node can share this store

    def __init__(self) -> None:
        self._entries: Batcher[Row, bool] = Batcher(lambda rows: self._write(rows), Unavailable)
        self._chat: Batcher[ChatRow, None] = Batcher(self._write_chat, Unavailable)
        # Every arrival asks, and after a restart all arrive at once.
        self._chat_reads = Batcher(self._chat_by_table, Unavailable)

    @abstractmethod
    async def create(self, table: NewTable, quota: Quota) -> str:
        """The code of this creator's table, which is made now unless it exists."""

    @abstractmethod
    async def find(self, code: str) -> int | None:
        """A table's id. No id is ever used twice."""

    @abstractmethod
    async def read(self, table: int, after: int) -> list[bytes] | None:
        """The bodies numbered above `after`, in order; None if the table is gone.

        Catching up is part of a move, so it does not queue behind those who read from 0.
        """

    @abstractmethod
    async def listings(self, attended: list[int]) -> list[bytes]:
        """Those of the public tables: lobbies first, then the most recently active.

        A table is left out unless it is among `attended`, or has a player on another node.
        """

    @abstractmethod
    async def finish(self, table: int) -> None:
        """Mark a table as over, and take it off the public list. Its log stays as it is."""

    @abstractmethod
    async def count(self, phase: Phase) -> int:
        """How many tables are in this phase."""

    @abstractmethod
    async def _close(self) -> None: ...

    @abstractmethod
    async def _write(self, rows: list[Row]) -> bool:
        """Commit each row that comes next in its log. True if they all did."""

    @abstractmethod
    async def _read_chat(self, tables: list[int]) -> list[ChatRow]:
        """Each table's lines, oldest first."""

    @abstractmethod
    async def _write_chat(self, rows: list[ChatRow]) -> None: ...

    @abstractmethod
    async def _sweep(self, phase: Phase, before: int) -> list[int] | None:
        """Take a few tables whose `swept_at` is before this time; None if there is none.

        Those last active before it are deleted, and their ids returned. In the others, `swept_at`
        becomes `active_at`. An index on `active_at` itself would be rewritten by every move.
        """

    async def close(self) -> None:
        await self._chat.drain()
        await self._chat_reads.drain()
        await self._close()

    async def chat(self, table: int) -> list[bytes]:
        """A table's latest lines of chat, oldest first."""
        return (await self._chat_reads.add(table))[table][-MAX_CHAT_LINES:]

    async def _chat_by_table(self, tables: list[int]) -> dict[int, list[bytes]]:
        lines: dict[int, list[bytes]] = {table: [] for table in tables}
        for row in await self._read_chat(tables):
            lines[row.table].append(row.line)
        return lines

    async def add_chat(self, table: int, line: bytes) -> None:
        """Keep a line, unless the table is gone. It does not put off the table's expiry."""
        await self._chat.add(ChatRow(table, line))

    async def expire(self, before: Mapping[Phase, int]) -> list[int]:
        """Delete some tables last active before their phase's time. Returns their ids."""
        lobbies: dict[Phase, int] = {"deserted": before["lobby"]}
        for phase, time in {**lobbies, **before}.items():
            while (deleted := await self._sweep(phase, time)) is not None:
                if deleted:
                    return deleted
        return []

    async def append(self, row: Row) -> bool:
        """True once the row is durable; False if its number is taken or its table is gone.

        A table may have only one append under way.
        """
        in_doubt = False
        for _ in range(_TRIES_TO_FIND_OUT):
            try:
                # Writing again is safe, and settles the race with a first try still in flight.
                if await self._entries.add(row):
                    return True
                in_doubt = True
                return (await self.read(row.table, row.number - 1) or [])[:1] == [row.body]
            except Unavailable:
                if not in_doubt:
                    raise
            except Uncertain:
                in_doubt = True
            await asyncio.sleep(_PAUSE)
        raise Uncertain("the store did not say whether it saved an entry")
