"""The store for many nodes: PostgreSQL."""

import asyncio
from collections.abc import Mapping
from typing import Self

from server.store.base import (
    MAX_EXPIRED,
    MAX_LISTINGS,
    SCHEMA_VERSION,
    CannotOpen,
    Damaged,
    NewTable,
    Phase,
    Quota,
    Row,
    Store,
    Unavailable,
    check_version,
)
from server.store.postgres_peers import ALIVE, PostgresPeers
from server.store.postgres_pool import FAILURES, Pool, connect, describe

# One message, so one transaction. The lock makes nodes that start together take turns.
_SCHEMA = f"""
SELECT pg_advisory_xact_lock(hashtext('ladri schema'));
DO $$ BEGIN
IF NOT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'ladri' AND tablename = 'version') THEN
    CREATE SCHEMA IF NOT EXISTS ladri;
    CREATE TABLE ladri.version AS SELECT {SCHEMA_VERSION} AS version;
    CREATE TABLE ladri.tables (
        id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        code text NOT NULL UNIQUE,
        creator bytea NOT NULL UNIQUE,
        origin text,
        phase text NOT NULL,
        listing bytea,
        head integer NOT NULL,
        active_at bigint NOT NULL
    ) WITH (fillfactor = 70);
    CREATE INDEX unfinished ON ladri.tables (origin) WHERE phase != 'over';
    CREATE INDEX listed ON ladri.tables (phase) WHERE listing IS NOT NULL;
    CREATE TABLE ladri.entries (
        table_id bigint REFERENCES ladri.tables ON DELETE CASCADE,
        number integer,
        body bytea NOT NULL,
        PRIMARY KEY (table_id, number)
    );
    CREATE TABLE ladri.nodes (id text PRIMARY KEY, beat_at timestamptz NOT NULL);
    CREATE TABLE ladri.claims (
        table_id bigint REFERENCES ladri.tables ON DELETE CASCADE,
        member integer,
        ticket bigint NOT NULL,
        node text,
        PRIMARY KEY (table_id, member)
    );
END IF;
END $$;
"""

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


class PostgresStore(Store):
    peers: PostgresPeers

    def __init__(self, url: str) -> None:
        super().__init__()
        self._pool = Pool(url)
        self._creating = asyncio.Lock()
        self.peers = PostgresPeers(self._pool)

    @classmethod
    async def open(cls, url: str) -> Self:
        try:
            connection = await connect(url)
            try:
                await connection.execute(_SCHEMA)
                version = await connection.fetchval("SELECT version FROM ladri.version")
            finally:
                connection.terminate()
        except ValueError:  # its text could quote a password
            raise CannotOpen("that is not a valid PostgreSQL URL") from None
        except FAILURES as problem:
            raise CannotOpen(f"cannot use the PostgreSQL database: {describe(problem)}") from None
        check_version(version, "the PostgreSQL database")
        return cls(url)

    async def close(self) -> None:
        self._pool.close()

    async def create(self, table: NewTable, quota: Quota) -> str:
        # One at a time on a node, so a quota is overshot by at most one table for each other node.
        async with self._creating:
            for _ in range(2):
                ((made, from_origin, in_all),) = await self._pool.read(
                    """SELECT (SELECT code FROM ladri.tables WHERE creator = $1),
                        (SELECT count(*) FROM ladri.tables WHERE phase != 'over' AND origin = $2),
                        (SELECT count(*) FROM ladri.tables WHERE phase != 'over')""",
                    table.creator,
                    table.origin,
                )
                if made:
                    return str(made)
                quota.check(from_origin, in_all)
                if await self._pool.write(
                    """WITH made AS (
                        INSERT INTO ladri.tables VALUES (DEFAULT, $1, $2, $3, 'lobby', $6, 1, $5)
                        ON CONFLICT DO NOTHING RETURNING id
                    ) INSERT INTO ladri.entries SELECT id, 1, $4 FROM made RETURNING table_id""",
                    *table,
                ):
                    return table.code
        raise Unavailable("that code is taken")

    async def find(self, code: str) -> int | None:
        found = await self._pool.read("SELECT id FROM ladri.tables WHERE code = $1", code)
        return found[0][0] if found else None

    async def read(self, table: int, after: int) -> list[bytes] | None:
        found = await self._pool.read(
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
        rows = await self._pool.read(
            f"""SELECT listing FROM ladri.tables WHERE listing IS NOT NULL AND (
                id = ANY($1) OR EXISTS (
                    SELECT FROM ladri.claims JOIN ladri.nodes ON nodes.id = node
                    WHERE table_id = tables.id AND node != $2 AND {ALIVE}
                )
            ) ORDER BY phase != 'lobby', active_at DESC LIMIT $3""",
            attended,
            self.peers.node,
            MAX_LISTINGS,
        )
        return [listing for (listing,) in rows]

    async def count(self, phase: Phase) -> int:
        rows = await self._pool.read("SELECT count(*) FROM ladri.tables WHERE phase = $1", phase)
        return int(rows[0][0])

    async def expire(self, before: Mapping[Phase, int]) -> list[int]:
        # Locking a row checks it again, so a table whose head has just moved is spared.
        rows = await self._pool.write(
            """DELETE FROM ladri.tables WHERE id = ANY(ARRAY(
                SELECT id FROM ladri.tables WHERE active_at < CASE phase
                    WHEN 'lobby' THEN $1::bigint WHEN 'over' THEN $2::bigint ELSE $3::bigint END
                LIMIT $4 FOR UPDATE SKIP LOCKED
            )) RETURNING id""",
            before["lobby"],
            before["over"],
            before["playing"],
            MAX_EXPIRED,
        )
        return [id_ for (id_,) in rows]

    async def _write(self, rows: list[Row]) -> bool:
        return len(await self._pool.write(_APPEND, *zip(*rows, strict=True))) == len(rows)
