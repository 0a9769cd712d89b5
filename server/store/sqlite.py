"""The store for one server: a SQLite file, used from one thread."""

import asyncio
import json
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path
from typing import Self, TypeVar

from server.store.base import (
    MAX_CHAT_LINES,
    MAX_EXPIRED,
    MAX_LISTINGS,
    CannotOpen,
    ChatRow,
    Damaged,
    InUse,
    NewTable,
    Phase,
    Quota,
    Row,
    Store,
    Unavailable,
    Uncertain,
)
from server.store.sqlite_schema import migrate, read_version

T = TypeVar("T")

_ROWS_PER_STATEMENT = 32  # each length is a statement of its own in sqlite3's cache

# Each call into SQLite gives up the GIL, and must win it back from a busy event loop. These let
# one statement write a whole batch. They belong to the connection, not to the file.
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

    @classmethod
    async def open(cls, path: Path) -> Self:
        self = cls()
        try:
            await asyncio.wrap_future(self._thread.submit(self._open, path))
        except BaseException:
            await self.close()
            raise
        return self

    async def close(self) -> None:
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
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                id_ = self._db.execute(
                    "INSERT INTO tables VALUES (NULL, ?, ?, ?, 'lobby', ?, 1, ?, ?)",
                    (table.code, table.creator, table.origin, table.listing, table.at, table.at),
                ).lastrowid
                self._db.execute("INSERT INTO entries VALUES (?, 1, ?)", (id_, table.body))
                self._db.execute(
                    "INSERT INTO chat SELECT ?, number, line FROM chat WHERE table_id = ?",
                    (id_, table.chat_from),
                )
            return table.code

        return await self._run(work)

    async def find(self, code: str) -> int | None:
        query = "SELECT id FROM tables WHERE code = ?"
        found = await self._run(lambda: self._db.execute(query, (code,)).fetchone())
        return found[0] if found else None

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

        return await self._run(work, corrupt=Damaged)

    async def listings(self, attended: list[int]) -> list[bytes]:
        query = """SELECT group_concat(hex(listing)) FROM (
            SELECT listing FROM tables NOT INDEXED
            WHERE listing IS NOT NULL AND id IN (SELECT value FROM json_each(?))
            ORDER BY phase != 'lobby', active_at DESC LIMIT ?
        )"""
        values = (json.dumps(attended), MAX_LISTINGS)
        (joined,) = await self._run(lambda: self._db.execute(query, values).fetchone())
        return _split(joined)

    async def count(self, phase: Phase) -> int:
        query = "SELECT total(tables) FROM counts WHERE phase = ?"
        return int(await self._run(lambda: self._db.execute(query, (phase,)).fetchone()[0]))

    async def chat(self, table: int) -> list[bytes]:
        query = """SELECT group_concat(hex(line)) FROM (
            SELECT line FROM chat WHERE table_id = ? ORDER BY number
        )"""
        return _split(await self._run(lambda: self._db.execute(query, (table,)).fetchone()[0]))

    async def _sweep(self, phase: Phase, before: int) -> list[int] | None:
        def work() -> list[int] | None:
            due = self._db.execute(
                "SELECT id, active_at FROM tables WHERE phase = ? AND swept_at < ? LIMIT ?",
                (phase, before, MAX_EXPIRED),
            ).fetchall()
            if not due:
                return None
            idle = [id_ for id_, active_at in due if active_at < before]
            active = [id_ for id_, active_at in due if active_at >= before]
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                self._db.execute(f"DELETE FROM tables WHERE id IN ({_marks('?', idle)})", idle)
                self._db.execute(
                    f"UPDATE tables SET swept_at = active_at WHERE id IN ({_marks('?', active)})",
                    active,
                )
            return idle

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
        await self._run(lambda: self._insert("new_chat", rows))

    def _insert(self, view: str, rows: Sequence[Row | ChatRow]) -> None:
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
        try:
            path = path.expanduser().resolve()
            path.parent.mkdir(parents=True, exist_ok=True)
            self._lock(path)
            if not path.exists():
                path.touch(0o600)  # it holds the secrets of games under way
            self._db = sqlite3.connect(path, timeout=1, isolation_level=None)
            self._opened.callback(self._db.close)
            version = read_version(self._db, path)
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = FULL")
            self._db.execute("PRAGMA fullfsync = ON")  # macOS needs it to reach the disk
            migrate(self._db, version)
            self._db.execute("PRAGMA temp_store = MEMORY")
            self._db.executescript(_TRIGGERS)
        except (
            OSError,
            sqlite3.Error,
            RuntimeError,
            ValueError,
        ) as problem:  # the last two: pathlib
            cause = problem.strerror if isinstance(problem, OSError) else problem
            raise CannotOpen(f"cannot open the database {path}: {cause}") from None

    def _lock(self, path: Path) -> None:
        """Hold a second, empty database: a lock that works everywhere, and dies with us."""
        lock_path = path.with_name(path.name + "-lock")
        lock = sqlite3.connect(lock_path, timeout=0, isolation_level=None)
        self._opened.callback(lock.close)
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as problem:
            if problem.sqlite_errorname != "SQLITE_BUSY":
                raise
            raise InUse(f"another ladri server is using {path}") from None
        self._opened.callback(_remove, lock_path)


def _marks(mark: str, items: Sequence[object]) -> str:
    return ",".join([mark] * len(items))


def _split(joined: str | None) -> list[bytes]:
    return [] if joined is None else [bytes.fromhex(each) for each in joined.split(",")]


def _remove(path: Path) -> None:
    with suppress(OSError):  # Windows keeps a file that is open
        path.unlink()
