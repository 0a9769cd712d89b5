"""The store for one server: a SQLite file, used from one thread.

A batch of moves goes straight to the thread. Other calls queue first, so that it finds at most one
call from each queue ahead of it, and each of those is short.
"""

import asyncio
import json
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, Self, TypeVar

from server.store.base import (
    MAX_CHAT_LINES,
    MAX_EXPIRED,
    MAX_LISTINGS,
    ChatRow,
    Damaged,
    NewTable,
    Phase,
    Quota,
    Row,
    Store,
    Unavailable,
    Uncertain,
)
from server.store.call_queue import CallQueue
from server.store.sqlite.file import open_file

T = TypeVar("T")

_ROWS_PER_STATEMENT = 32  # each length is a statement of its own in sqlite3's cache

# Each call into SQLite gives up the GIL, and must win it back from a busy event loop. These let
# one statement make a whole commit. They belong to the connection, not to the file.
_TRIGGERS = f"""
CREATE TEMP VIEW appends (id, number, body, at, phase, listing) AS SELECT 0, 0, 0, 0, 0, 0;
CREATE TEMP TRIGGER append INSTEAD OF INSERT ON appends
WHEN (SELECT head FROM tables WHERE id = new.id) = new.number - 1
BEGIN
    INSERT INTO entries VALUES (new.id, new.number, new.body);
    UPDATE tables SET head = new.number, active_at = new.at WHERE id = new.id;
    UPDATE tables SET phase = new.phase, listing = new.listing
    WHERE new.phase IS NOT NULL AND id = new.id;
END;
CREATE TEMP VIEW new_tables (code, creator, origin, body, at, listing, chat_from)
AS SELECT 0, 0, 0, 0, 0, 0, 0;
CREATE TEMP TRIGGER create_table INSTEAD OF INSERT ON new_tables
BEGIN
    INSERT INTO tables
    VALUES (NULL, new.code, new.creator, new.origin, 'lobby', new.listing, 1, new.at, new.at);
    INSERT INTO entries VALUES (last_insert_rowid(), 1, new.body);
    INSERT INTO chat
    SELECT last_insert_rowid(), number, line FROM chat WHERE table_id = new.chat_from;
END;
CREATE TEMP VIEW new_chat (id, line) AS SELECT 0, 0;
CREATE TEMP TRIGGER add_chat INSTEAD OF INSERT ON new_chat
WHEN EXISTS (SELECT * FROM tables WHERE id = new.id)
BEGIN
    INSERT INTO chat
    SELECT new.id, coalesce(max(number), 0) + 1, new.line FROM chat WHERE table_id = new.id;
    DELETE FROM chat WHERE table_id = new.id
    AND number <= (SELECT max(number) FROM chat WHERE table_id = new.id) - {MAX_CHAT_LINES};
END;
"""


class SqliteStore(Store):
    _db: sqlite3.Connection

    def __init__(self) -> None:
        super().__init__()
        self._thread = ThreadPoolExecutor(1, "ladri-store")
        self._opened = ExitStack()
        self._reads = CallQueue(1)
        self._finishes = CallQueue(1)
        self._other_writes = CallQueue(1)

    @classmethod
    async def open(cls, path: Path) -> Self:
        self = cls()
        try:
            await asyncio.wrap_future(self._thread.submit(self._open, path))
        except BaseException:
            await self._close()
            raise
        return self

    async def _close(self) -> None:
        await asyncio.wrap_future(self._thread.submit(self._opened.close))
        self._thread.shutdown()

    async def create(self, table: NewTable, quota: Quota) -> str:
        def work() -> str:
            made, from_origin, in_all = self._db.execute(
                """SELECT (SELECT code FROM tables WHERE creator = ?),
                    (SELECT count(*) FROM tables INDEXED BY quota
                        WHERE phase IN ('lobby', 'playing') AND origin = ?),
                    (SELECT total(tables) FROM counts WHERE phase IN ('lobby', 'playing'))""",
                (table.creator, table.origin),
            ).fetchone()
            if made:
                return str(made)
            quota.check(from_origin, in_all)
            self._insert("new_tables", [table])
            return table.code

        async with self._other_writes:
            return await self._run(work)

    async def find(self, code: str) -> int | None:
        found: int | None = await self._value("SELECT max(id) FROM tables WHERE code = ?", code)
        return found

    async def read(self, table: int, after: int) -> list[bytes] | None:
        def work() -> list[bytes] | None:
            # As one row, since each row fetched gives up the GIL.
            found = self._db.execute(
                """SELECT head, (SELECT group_concat(hex(body)) FROM (
                    SELECT body FROM entries WHERE table_id = :id AND number > :after
                    ORDER BY number
                )) FROM tables WHERE id = :id""",
                {"id": table, "after": after},
            ).fetchone()
            if found is None:
                return None
            head, joined = found
            bodies = _split(joined)
            if after + len(bodies) != head:
                raise Damaged(f"the log does not have the {head} entries that it should")
            return bodies

        async with nullcontext() if after else self._reads:
            return await self._run(work, corrupt=Damaged)

    async def listings(self, attended: list[int]) -> list[bytes]:
        query = """SELECT group_concat(hex(listing)) FROM (
            SELECT listing FROM tables NOT INDEXED
            WHERE listing IS NOT NULL AND id IN (SELECT value FROM json_each(?))
            ORDER BY phase != 'lobby', active_at DESC LIMIT ?
        )"""
        return _split(await self._value(query, json.dumps(attended), MAX_LISTINGS))

    async def finish(self, table: int) -> None:
        def work() -> None:
            # Even an UPDATE that changes nothing waits for the write lock.
            where = "WHERE id = ? AND phase != 'over'"
            if self._db.execute(f"SELECT id FROM tables {where}", (table,)).fetchone():
                self._db.execute(
                    f"UPDATE tables SET phase = 'over', listing = NULL {where}", (table,)
                )

        async with self._finishes:
            await self._run(work)

    async def count(self, phase: Phase) -> int:
        return int(await self._value("SELECT total(tables) FROM counts WHERE phase = ?", phase))

    async def _read_chat(self, tables: list[int]) -> list[ChatRow]:
        query = """SELECT json_group_array(json_array(table_id, hex(line))) FROM (
            SELECT table_id, line FROM chat WHERE table_id IN (SELECT value FROM json_each(?))
            ORDER BY table_id, number
        )"""
        found = json.loads(await self._value(query, json.dumps(tables)))
        return [ChatRow(table, bytes.fromhex(line)) for table, line in found]

    async def _sweep(self, phase: Phase, before: int) -> list[int] | None:
        def work() -> list[int] | None:
            idle, active = self._db.execute(
                """SELECT group_concat(id) FILTER (WHERE idle),
                    group_concat(id) FILTER (WHERE NOT idle)
                FROM (SELECT id, active_at < :before AS idle FROM tables
                    WHERE phase = :phase AND swept_at < :before LIMIT :most)""",
                {"phase": phase, "before": before, "most": MAX_EXPIRED},
            ).fetchone()
            if not idle and not active:
                self._db.execute("PRAGMA wal_checkpoint")  # the file shrinks only at one
                return None
            with self._db:
                self._db.executescript(
                    f"""BEGIN IMMEDIATE;
                    DELETE FROM tables WHERE id IN ({idle or ""});
                    UPDATE tables SET swept_at = active_at WHERE id IN ({active or ""});
                    PRAGMA incremental_vacuum;
                    COMMIT"""
                )
            return [int(id_) for id_ in idle.split(",")] if idle else []

        async with self._other_writes:
            return await self._run(work)

    async def _write(self, rows: list[Row]) -> bool:
        def work() -> bool:
            before = self._db.total_changes
            self._insert("appends", rows)
            # An entry changes its own row and its table's. A phase adds that row again, and two
            # of the counts.
            return self._db.total_changes - before == sum(5 if row.phase else 2 for row in rows)

        return await self._run(work)

    async def _write_chat(self, rows: list[ChatRow]) -> None:
        async with self._other_writes:
            await self._run(lambda: self._insert("new_chat", rows))

    async def _value(self, query: str, *values: object) -> Any:
        async with self._reads:
            return await self._run(lambda: self._db.execute(query, values).fetchone()[0])

    def _insert(self, view: str, rows: Sequence[Sequence[object]]) -> None:
        """In one commit."""
        if len(rows) <= _ROWS_PER_STATEMENT:
            marks = _marks(f"({_marks('?', rows[0])})", rows)
            self._db.execute(f"INSERT INTO {view} VALUES {marks}", list(chain.from_iterable(rows)))
            return
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            for start in range(0, len(rows), _ROWS_PER_STATEMENT):
                self._insert(view, rows[start : start + _ROWS_PER_STATEMENT])

    async def _run(self, work: Callable[[], T], corrupt: type[Exception] = Unavailable) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except sqlite3.Error as problem:
            name = getattr(problem, "sqlite_errorname", "")
            # These come after the commit record was written, and recovery might find it.
            if name.startswith(("SQLITE_IOERR_FSYNC", "SQLITE_IOERR_DIR", "SQLITE_IOERR_SHM")):
                raise Uncertain(str(problem)) from None
            raise (corrupt if "CORRUPT" in name else Unavailable)(str(problem)) from None

    def _open(self, path: Path) -> None:
        self._db = open_file(path, self._opened)
        self._db.executescript(_TRIGGERS)


def _marks(mark: str, items: Sequence[object]) -> str:
    return ",".join([mark] * len(items))


def _split(joined: str | None) -> list[bytes]:
    return [] if joined is None else [bytes.fromhex(each) for each in joined.split(",")]
