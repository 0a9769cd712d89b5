"""The database that many nodes share: PostgreSQL. Every write is a single statement."""

from collections.abc import Sequence
from typing import Any, Self

from asyncpg import UndefinedTableError

from server.store.base import (
    MAX_CHAT_LINES,
    CannotOpen,
    ChatRow,
    Database,
    NewTable,
    Row,
    Unavailable,
    check_version,
)
from server.store.postgres.peers import PostgresPeers
from server.store.postgres.pool import FAILURES, Pool, connect, describe
from server.store.postgres.schema import MIGRATE

# `next` holds the rows that come next in their logs. It locks their tables in the order of their
# ids, so that two batches cannot deadlock.
_APPEND = """
WITH batch AS (
    SELECT * FROM unnest(
        $1::bigint[], $2::integer[], $3::bytea[], $4::bigint[], $5::integer[], $6::bigint[],
        $7::text[], $8::bytea[], $9::bytea[], $10::integer[], $11::boolean[]
    ) AS batch (id, number, body, at, to_act, due_at, phase, listing, about, keep, slow)
), next AS MATERIALIZED (
    SELECT batch.* FROM batch JOIN tables USING (id)
    WHERE id = ANY($1) AND head = number - 1 ORDER BY id FOR NO KEY UPDATE OF tables
), summaries AS (
    UPDATE tables SET head = number, active_at = at, to_act = next.to_act, due_at = next.due_at,
        phase = coalesce(next.phase, tables.phase),
        listing = CASE WHEN next.phase IS NULL THEN tables.listing ELSE next.listing END,
        about = coalesce(next.about, tables.about),
        keep = coalesce(next.keep, tables.keep),
        slow = coalesce(next.slow, tables.slow)
    FROM next WHERE tables.id = next.id AND tables.id = ANY($1)
), taken AS (
    SELECT * FROM unnest(
        $12::bigint[], $13::integer[], $14::text[], $15::text[], $16::bytea[], $17::bigint[]
    ) AS taken (id, seat, name, player, details, ended_at)
    WHERE id IN (SELECT id FROM next)
), freed AS (
    DELETE FROM seats WHERE table_id = ANY(ARRAY(SELECT id FROM next WHERE phase IS NOT NULL))
    AND (table_id, seat) NOT IN (SELECT id, seat FROM taken)
), seated AS (
    INSERT INTO seats SELECT * FROM taken ON CONFLICT (table_id, seat)
    DO UPDATE SET name = excluded.name, player = excluded.player, details = excluded.details,
        ended_at = excluded.ended_at
)
INSERT INTO entries SELECT id, number, body FROM next RETURNING table_id
"""

_CREATE = """
WITH made AS (
    INSERT INTO tables
        (code, creator, origin, head, active_at, swept_at, phase, listing, about, keep, slow)
    VALUES ($1, $2, $3, 1, $5, $5, $7, $8, $9, $10, $11) ON CONFLICT DO NOTHING RETURNING id
), seated AS (
    INSERT INTO seats SELECT * FROM made,
        unnest($12::integer[], $13::text[], $14::text[], $15::bytea[], $16::bigint[])
), copied AS (
    INSERT INTO chat SELECT id, number, line, player FROM made, chat WHERE table_id = $6
)
INSERT INTO entries SELECT id, 1, $4 FROM made RETURNING table_id
"""

# The DELETE does not see the lines that are being added, so it leaves room for them.
_ADD_CHAT = """
WITH batch AS (
    SELECT *, count(*) OVER (PARTITION BY id ORDER BY place DESC) AS age
    FROM unnest($1::bigint[], $2::bytea[], $3::text[])
        WITH ORDINALITY AS batch (id, line, player, place)
), dropped AS (
    DELETE FROM chat WHERE ctid = ANY(ARRAY(
        SELECT old.ctid FROM (SELECT id, count(*) FROM batch GROUP BY id) AS added, LATERAL (
            SELECT ctid FROM chat WHERE table_id = id
            ORDER BY number DESC OFFSET greatest($4 - count, 0)
        ) AS old
    ))
)
INSERT INTO chat (table_id, line, player) SELECT id, line, player FROM batch
WHERE age <= $4
    AND id = ANY(ARRAY(SELECT id FROM tables WHERE id = ANY($1) AND head > 0 FOR KEY SHARE))
ORDER BY place
"""


class Postgres(Database):
    def __init__(self, url: str) -> None:
        # Each kind of work has connections of its own, so that a flood of it delays no other.
        self._moves = Pool(url, 1)
        self._urgent = Pool(url, 3)
        self._reads = Pool(url, 2)
        self._other_writes = Pool(url, 1)
        self.peers = PostgresPeers(url, self._urgent)

    @classmethod
    async def open(cls, url: str, as_visitor: bool) -> Self:
        try:
            connection = await connect(url)
            try:
                if not as_visitor:
                    await connection.execute(MIGRATE)
                version = await connection.fetchval("SELECT version FROM ladri.version")
            except UndefinedTableError:
                version = 0
            finally:
                connection.terminate()
        except (Unavailable, *FAILURES) as problem:
            raise CannotOpen(f"cannot use the PostgreSQL database: {describe(problem)}") from None
        except (ValueError, LookupError, OverflowError):
            # Leave out the exception's text, which may quote a part of the password.
            raise CannotOpen("that is not a valid PostgreSQL URL") from None
        check_version(version, "the PostgreSQL database", may_be_older=False)
        return cls(url)

    async def close(self) -> None:
        for pool in (self._moves, self._urgent, self._reads, self._other_writes):
            pool.close()

    async def read(self, query: str, *values: object, urgent: bool = False) -> Sequence[Any]:
        return await (self._urgent if urgent else self._reads).read(query, *values)

    async def change(self, statement: str, *values: object) -> int:
        return len(await self._other_writes.write(f"{statement} RETURNING 1", *values))

    async def create(self, table: NewTable) -> bool:
        *first, summary, chat_from = table
        values = *first, chat_from, *summary[:-1], *_columns(summary.seat_rows(table.at), 5)
        return bool(await self._other_writes.write(_CREATE, *values))

    async def append(self, rows: list[Row]) -> bool:
        batch = [(*row[:-1], *(row.summary[:-1] if row.summary else [None] * 5)) for row in rows]
        seats = [(r.table, *seat) for r in rows if r.summary for seat in r.summary.seat_rows(r.at)]
        saved = await self._moves.write(_APPEND, *_columns(batch, 11), *_columns(seats, 6))
        return len(saved) == len(rows)

    async def add_chat(self, rows: list[ChatRow]) -> None:
        await self._other_writes.write(_ADD_CHAT, *_columns(rows, 3), MAX_CHAT_LINES)

    async def scrub(self, *, erased: bool) -> None:
        """PostgreSQL's files are its own: autovacuum frees deleted rows for reuse."""


def _columns(rows: Sequence[Sequence[object]], width: int) -> list[list[object]]:
    return [[row[column] for row in rows] for column in range(width)]
