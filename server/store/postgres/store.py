"""The store for many nodes: PostgreSQL."""

from typing import Self

from server.store.base import (
    MAX_CHAT_LINES,
    MAX_EXPIRED,
    MAX_LISTINGS,
    CannotOpen,
    ChatRow,
    Damaged,
    NewTable,
    Phase,
    Quota,
    Row,
    Store,
    Unavailable,
    check_version,
)
from server.store.call_queue import CallQueue
from server.store.postgres.connector import FAILURES, Connector, describe
from server.store.postgres.peers import ALIVE, PostgresPeers
from server.store.postgres.pool import Pool
from server.store.postgres.schema import MIGRATE
from server.store.postgres.url import parse_url

# Rows are locked in the order of their ids, so two batches cannot deadlock.
_APPEND = """
WITH batch AS (
    SELECT * FROM unnest(
        $1::bigint[], $2::integer[], $3::bytea[], $4::bigint[], $5::text[], $6::bytea[]
    ) AS batch (id, number, body, at, phase, listing)
), next AS MATERIALIZED (
    SELECT batch.* FROM batch JOIN ladri.tables USING (id)
    WHERE id = ANY($1) AND head = number - 1 ORDER BY id FOR NO KEY UPDATE OF tables
), summaries AS (
    UPDATE ladri.tables SET head = number, active_at = at,
        phase = coalesce(next.phase, tables.phase),
        listing = CASE WHEN next.phase IS NULL THEN tables.listing ELSE next.listing END
    FROM next WHERE tables.id = next.id AND tables.id = ANY($1)
)
INSERT INTO ladri.entries SELECT id, number, body FROM next RETURNING table_id
"""

_BEFORE_CREATE = """
SELECT (SELECT code FROM ladri.tables WHERE creator = $1),
    (SELECT count(*) FROM ladri.tables WHERE phase IN ('lobby', 'playing') AND origin = $2),
    (SELECT coalesce(sum(tables), 0) FROM ladri.counts WHERE phase IN ('lobby', 'playing'))
"""

_CREATE = """
WITH made AS (
    INSERT INTO ladri.tables VALUES (DEFAULT, $1, $2, $3, 'lobby', $6, 1, $5, $5)
    ON CONFLICT DO NOTHING RETURNING id
), copied AS (
    INSERT INTO ladri.chat SELECT id, number, line FROM made, ladri.chat WHERE table_id = $7
)
INSERT INTO ladri.entries SELECT id, 1, $4 FROM made RETURNING table_id
"""

# The DELETE does not see the lines that are being added, so it leaves room for them.
_ADD_CHAT = """
WITH batch AS (
    SELECT *, count(*) OVER (PARTITION BY id ORDER BY place DESC) AS age
    FROM unnest($1::bigint[], $2::bytea[]) WITH ORDINALITY AS batch (id, line, place)
), dropped AS (
    DELETE FROM ladri.chat WHERE ctid = ANY(ARRAY(
        SELECT old.ctid FROM (SELECT id, count(*) FROM batch GROUP BY id) AS added, LATERAL (
            SELECT ctid FROM ladri.chat WHERE table_id = id
            ORDER BY number DESC OFFSET greatest($3 - count, 0)
        ) AS old
    ))
)
INSERT INTO ladri.chat (table_id, line) SELECT id, line FROM batch
WHERE age <= $3 AND id = ANY(ARRAY(SELECT id FROM ladri.tables WHERE id = ANY($1) FOR KEY SHARE))
ORDER BY place
"""

# This starts from the connected players: the planner would rather go through every public table.
_LISTINGS = f"""
WITH attended AS MATERIALIZED (
    SELECT listing, phase, active_at FROM ladri.tables WHERE id = ANY($1::bigint[] || ARRAY(
        SELECT table_id FROM ladri.claims
        WHERE node = ANY(ARRAY(SELECT id FROM ladri.nodes WHERE id != $2 AND {ALIVE}))
    ))
)
SELECT listing FROM attended WHERE listing IS NOT NULL
ORDER BY phase != 'lobby', active_at DESC LIMIT $3
"""

_DUE = "SELECT id FROM ladri.tables WHERE phase = $1 AND swept_at < $2 ORDER BY swept_at LIMIT $3"

# Locking a row checks it again, so a table whose head has just moved is spared.
_EXPIRE = f"""
DELETE FROM ladri.tables WHERE id = ANY(ARRAY(
    SELECT id FROM ladri.tables WHERE id = ANY(ARRAY({_DUE})) AND active_at < $2
    FOR UPDATE SKIP LOCKED
)) RETURNING id
"""

# A statement of its own, so that a table in use is not locked while others are deleted.
_SPARE = f"""
UPDATE ladri.tables SET swept_at = active_at WHERE id = ANY(ARRAY(
    SELECT id FROM ladri.tables WHERE id = ANY(ARRAY({_DUE})) AND active_at >= $2
    FOR NO KEY UPDATE SKIP LOCKED
)) RETURNING id
"""


class PostgresStore(Store):
    peers: PostgresPeers

    def __init__(self, connector: Connector) -> None:
        super().__init__()
        # Each kind of work has connections of its own, so that a flood of it delays no other.
        self._moves = Pool(connector, 1)
        self._pool = Pool(connector, 3)  # what follows from a move
        self._reads = Pool(connector, 2)
        self._other_writes = Pool(connector, 1)
        self._creating = CallQueue(1)
        self.peers = PostgresPeers(connector, self._pool)

    @classmethod
    async def open(cls, url: str) -> Self:
        connector = Connector(parse_url(url))
        try:
            connection = await connector.connect()
            try:
                await connection.execute(MIGRATE)
                version = await connection.fetchval("SELECT version FROM ladri.version")
            finally:
                connection.terminate()
        except (Unavailable, *FAILURES) as problem:
            raise CannotOpen(f"cannot use the PostgreSQL database: {describe(problem)}") from None
        check_version(version, "the PostgreSQL database")
        return cls(connector)

    async def _close(self) -> None:
        for pool in (self._moves, self._pool, self._reads, self._other_writes):
            pool.close()

    async def create(self, table: NewTable, quota: Quota) -> str:
        # One at a time on a node, so a quota is overshot by at most one table for each other node.
        async with self._creating:
            for _ in range(2):
                ((made, from_origin, in_all),) = await self._other_writes.read(
                    _BEFORE_CREATE, table.creator, table.origin
                )
                if made:
                    return str(made)
                quota.check(from_origin, in_all)
                if await self._other_writes.write(_CREATE, *table):
                    return table.code
        raise Unavailable("that code is taken")

    async def find(self, code: str) -> int | None:
        found = await self._reads.read("SELECT id FROM ladri.tables WHERE code = $1", code)
        return found[0][0] if found else None

    async def read(self, table: int, after: int) -> list[bytes] | None:
        found = await (self._pool if after else self._reads).read(
            """SELECT head, ARRAY(
                SELECT body FROM ladri.entries WHERE table_id = $1 AND number > $2 ORDER BY number
            ) FROM ladri.tables WHERE id = $1""",
            table,
            after,
        )
        if not found:
            return None
        head, bodies = found[0]
        if after + len(bodies) != head:
            raise Damaged(f"the log does not have the {head} entries that it should")
        return list(bodies)

    async def listings(self, attended: list[int]) -> list[bytes]:
        rows = await self._reads.read(_LISTINGS, attended, self.peers.node, MAX_LISTINGS)
        return [listing for (listing,) in rows]

    async def finish(self, table: int) -> None:
        await self._pool.read(
            """UPDATE ladri.tables SET phase = 'over', listing = NULL
            WHERE id = $1 AND phase != 'over'""",
            table,
        )

    async def count(self, phase: Phase) -> int:
        rows = await self._reads.read("SELECT tables FROM ladri.counts WHERE phase = $1", phase)
        return sum(tables for (tables,) in rows)

    async def _read_chat(self, tables: list[int]) -> list[ChatRow]:
        query = "SELECT table_id, line FROM ladri.chat WHERE table_id = ANY($1) ORDER BY number"
        return [ChatRow(*row) for row in await self._reads.read(query, tables)]

    async def _sweep(self, phase: Phase, before: int) -> list[int] | None:
        if deleted := await self._other_writes.write(_EXPIRE, phase, before, MAX_EXPIRED):
            return [id_ for (id_,) in deleted]
        return [] if await self._other_writes.write(_SPARE, phase, before, MAX_EXPIRED) else None

    async def _write_chat(self, rows: list[ChatRow]) -> None:
        await self._other_writes.write(_ADD_CHAT, *zip(*rows, strict=True), MAX_CHAT_LINES)

    async def _write(self, rows: list[Row]) -> bool:
        return len(await self._moves.write(_APPEND, *zip(*rows, strict=True))) == len(rows)
