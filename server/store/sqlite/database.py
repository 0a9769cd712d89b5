"""The database of a single server: a SQLite file, used from one thread.

A batch of moves goes straight to the thread. Other calls queue first, so that a batch finds at
most one call from each queue ahead of it.

Each statement run and each row fetched gives up the GIL, and must win it back from a busy event
loop. To do that less often, one statement writes many rows, and a query returns all rows as one.
"""

import asyncio
import json
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, Self, TypeVar

from server.store.base import (
    MAX_CHAT_LINES,
    ChatRow,
    Damaged,
    Database,
    NewTable,
    Row,
    Summary,
    Unavailable,
    Uncertain,
)
from server.store.queues import CallQueue
from server.store.sqlite.file import BUSY_TIMEOUT, open_file, visit_file

T = TypeVar("T")

# Each number of rows makes a different statement, and only so many are kept prepared.
_ROWS_PER_STATEMENT = 32
_MOST_PAGES_REWRITTEN = 16_000  # 64 MB, which is copied in memory and takes about a second

# Inserting a row into one of these views runs its trigger, as a stored procedure would be run.
# They belong to the connection, not to the file.
_PROCEDURES = f"""
CREATE TEMP VIEW appends (id, number, body, at, to_act, due_at) AS SELECT 0, 0, 0, 0, 0, 0;
CREATE TEMP TRIGGER append INSTEAD OF INSERT ON appends
WHEN (SELECT head FROM tables WHERE id = new.id) = new.number - 1
BEGIN
    INSERT INTO entries VALUES (new.id, new.number, new.body);
    UPDATE tables
    SET head = new.number, active_at = new.at, to_act = new.to_act, due_at = new.due_at
    WHERE id = new.id;
END;
CREATE TEMP VIEW summaries (id, phase, listing, about, keep, slow) AS SELECT 0, 0, 0, 0, 0, 0;
CREATE TEMP TRIGGER summarise INSTEAD OF INSERT ON summaries
BEGIN
    UPDATE tables SET phase = new.phase, listing = new.listing, about = new.about,
        keep = new.keep, slow = new.slow
    WHERE id = new.id;
    DELETE FROM seats WHERE table_id = new.id;
END;
CREATE TEMP VIEW new_chat (id, line, player) AS SELECT 0, 0, 0;
CREATE TEMP TRIGGER add_chat INSTEAD OF INSERT ON new_chat
WHEN (SELECT head FROM tables WHERE id = new.id) > 0
BEGIN
    INSERT INTO chat SELECT new.id, coalesce(max(number), 0) + 1, new.line, new.player
    FROM chat WHERE table_id = new.id;
    DELETE FROM chat WHERE table_id = new.id
    AND number <= (SELECT max(number) FROM chat WHERE table_id = new.id) - {MAX_CHAT_LINES};
END;
"""


class Sqlite(Database):
    connection: sqlite3.Connection  # only for work that is given to `run`

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "ladri-store")
        self._opened = ExitStack()
        self._reads, self._other_writes = CallQueue(1), CallQueue(1)
        self._one_row_queries: dict[str, str] = {}
        self._may_have_remnants = True
        self._was_active = True  # whether an entry was appended since the last routine scrub

    @classmethod
    async def open(cls, path: Path, as_visitor: bool) -> Self:
        self = cls()

        def work() -> None:
            if as_visitor:
                self.connection = visit_file(path, self._opened)
            else:
                self.connection = open_file(path, self._opened)
                self.connection.executescript(_PROCEDURES)

        try:
            await self.run(work)
        except BaseException:
            await self.close()
            raise
        return self

    async def close(self) -> None:
        await self.run(self._opened.close)
        self._thread.shutdown()

    async def read(self, query: str, *values: object, urgent: bool = False) -> Sequence[Any]:
        def work() -> Any:
            bound = _bind(values)
            return self.connection.execute(self._as_one_row(query, bound), bound).fetchone()[0]

        async with nullcontext() if urgent else self._reads:
            found = await self.run(work, if_corrupt=Damaged)
        rows: list[Any] = json.loads(found, object_hook=lambda blob: bytes.fromhex(blob["hex"]))
        return rows

    async def change(self, statement: str, *values: object) -> int:
        async with self._other_writes:
            return await self.run(
                lambda: self.connection.execute(_respell(statement), _bind(values)).rowcount
            )

    async def create(self, table: NewTable) -> bool:
        def work() -> bool:
            execute = self.connection.execute
            with self._transaction():
                made = execute(
                    """INSERT INTO tables (code, creator, origin, phase, head, active_at, swept_at)
                    VALUES (?1, ?2, ?3, 'lobby', 1, ?4, ?4) ON CONFLICT DO NOTHING""",
                    (table.code, table.creator, table.origin, table.at),
                )
                if not (id_ := made.rowcount and made.lastrowid):
                    return False
                self._insert("entries", [(id_, 1, table.body)])
                self._summarise([(id_, table.at, table.summary)])
                if table.chat_from:
                    copy = "SELECT ?, number, line, player FROM chat WHERE table_id = ?"
                    execute(f"INSERT INTO chat {copy}", (id_, table.chat_from))
            return True

        async with self._other_writes:
            return await self.run(work)

    async def append(self, rows: list[Row]) -> bool:
        def work() -> bool:
            one_statement = len(rows) <= _ROWS_PER_STATEMENT and not any(r.summary for r in rows)
            with nullcontext() if one_statement else self._transaction():
                before = self.connection.total_changes
                self._insert("appends", [row[:-1] for row in rows])
                # A row that comes next makes two changes: its entry, and its table's head.
                all_saved = self.connection.total_changes - before == 2 * len(rows)
                saved = rows if all_saved else filter(self._is_saved, rows)
                self._summarise([(row.table, row.at, row.summary) for row in saved if row.summary])
            return all_saved

        self._was_active = True
        return await self.run(work)

    async def add_chat(self, rows: list[ChatRow]) -> None:
        def work() -> None:
            with nullcontext() if len(rows) <= _ROWS_PER_STATEMENT else self._transaction():
                self._insert("new_chat", rows)

        async with self._other_writes:
            await self.run(work)

    async def scrub(self, *, erased: bool) -> None:
        """Give free pages back, and empty the `-wal` file, which holds old copies of pages.

        Deleted rows are zeroed, but a row that SQLite had moved can leave a remnant in the unused
        part of its old page. Only rewriting the file removes remnants. A rewrite delays moves, so
        it is done after a minute with no move.
        """
        rewrite = False
        if erased:
            self._may_have_remnants = True
        else:
            rewrite, self._was_active = self._may_have_remnants and not self._was_active, False

        def work() -> None:
            execute = self.connection.execute
            execute("PRAGMA busy_timeout = 0")  # if a backup is reading, the next call catches up
            with suppress(sqlite3.OperationalError):
                if rewrite and execute("PRAGMA page_count").fetchone()[0] <= _MOST_PAGES_REWRITTEN:
                    execute("VACUUM")
                    self._may_have_remnants = False
                self.connection.executescript(
                    "PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)"
                )
            execute(f"PRAGMA busy_timeout = {int(BUSY_TIMEOUT * 1000)}")

        async with self._other_writes:
            await self.run(work)

    async def run(self, work: Callable[[], T], if_corrupt: type[Exception] = Unavailable) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except sqlite3.Error as problem:
            name = getattr(problem, "sqlite_errorname", "")
            # These errors can come after the commit record is written, so the write may survive.
            if name.startswith(("SQLITE_IOERR_FSYNC", "SQLITE_IOERR_DIR", "SQLITE_IOERR_SHM")):
                raise Uncertain(str(problem)) from None
            raise (if_corrupt if "CORRUPT" in name else Unavailable)(str(problem)) from None

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self.connection:
            self.connection.execute("BEGIN IMMEDIATE")
            yield

    def _insert(self, into: str, rows: Sequence[Sequence[object]]) -> None:
        for start in range(0, len(rows), _ROWS_PER_STATEMENT):
            some = rows[start : start + _ROWS_PER_STATEMENT]
            marks = ",".join([f"({','.join('?' * len(rows[0]))})"] * len(some))
            self.connection.execute(f"INSERT INTO {into} VALUES {marks}", list(chain(*some)))

    def _is_saved(self, row: Row) -> bool:
        query = "SELECT 1 FROM entries WHERE table_id = ? AND number = ? AND body = ?"
        return bool(self.connection.execute(query, row[:3]).fetchone())

    def _summarise(self, tables: list[tuple[int, int, Summary]]) -> None:
        self._insert("summaries", [(id_, *summary[:-1]) for id_, _, summary in tables])
        seats = [(id_, *seat) for id_, at, summary in tables for seat in summary.seat_rows(at)]
        self._insert("seats", seats)

    def _as_one_row(self, query: str, values: Sequence[object]) -> str:
        """The query, made to give all its rows as one JSON text, with a blob as {"hex": ...}."""
        if query not in self._one_row_queries:
            select = _respell(query)
            empty = self.connection.execute(f"SELECT * FROM ({select}) LIMIT 0", values)
            columns = [f"c{n}" for n in range(len(empty.description))]
            cell = "CASE typeof({0}) WHEN 'blob' THEN json_object('hex', hex({0})) ELSE {0} END"
            self._one_row_queries[query] = f"""WITH found ({",".join(columns)}) AS ({select})
                SELECT json_group_array(json_array({",".join(map(cell.format, columns))}))
                FROM found"""
        return self._one_row_queries[query]


@cache
def _respell(sql: str) -> str:
    sql = re.sub(r"= ANY\((\$\d)\)", r"IN (SELECT value FROM json_each(\1))", sql)
    return sql.replace("$", "?").replace("FOR UPDATE SKIP LOCKED", "")


def _bind(values: Sequence[object]) -> list[object]:
    return [json.dumps(value) if isinstance(value, list) else value for value in values]
