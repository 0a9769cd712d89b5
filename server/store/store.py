"""The store itself: the tables' logs, from their making to their expiry.

An index on a table's `active_at` would be rewritten by every move. So the indexes are on
`swept_at`, an older value of it, which is brought up to date only when it comes first in a search.
"""

import asyncio
from collections.abc import Mapping
from itertools import product

from server.store.base import (
    NEVER_DROP,
    Damaged,
    Database,
    Full,
    NewTable,
    Quota,
    Row,
    Unavailable,
    Uncertain,
)
from server.store.chat import ChatLines
from server.store.players import Players
from server.store.queues import Batcher, CallQueue
from server.store.subscriptions import Subscriptions

MAX_LISTINGS = 100
MAX_EXPIRED = 20  # in one call, so that moves get their turn between calls

_MAX_DUE = 1000
_APPEND_TRIES, _PAUSE = 12, 0.25  # while it is uncertain whether an entry was saved

_UNFINISHED = "phase IN ('lobby', 'playing')"
_IN_A_PLAYERS_LIST = """(phase = 'over' AND EXISTS (
    SELECT 1 FROM seats WHERE table_id = tables.id AND player IS NOT NULL
))"""


def _among(condition: str) -> str:
    """A WHERE clause for the tables in $1 that meet the condition and are not locked.

    Waiting for a locked one could deadlock with a batch of moves. IS TRUE makes the database find
    the tables by id, and not by an index on the condition, which most tables would meet.
    """
    return f"""WHERE id = ANY($1) AND id IN (
        SELECT id FROM tables WHERE id = ANY($1) AND ({condition}) IS TRUE FOR UPDATE SKIP LOCKED
    )"""


class Store:
    def __init__(self, db: Database) -> None:
        self.db, self.peers = db, db.peers
        self.chat = ChatLines(db)
        self.players = Players(db, self.chat)
        self.subscriptions = Subscriptions(db, self.players)
        self._entries: Batcher[Row, bool] = Batcher(lambda rows: db.append(rows))
        # One at a time on a node, so a quota is overshot by at most one table for each other node.
        self._creating = CallQueue(1)

    async def close(self) -> None:
        await self.chat.close()
        await self.players.close()
        await self.db.close()

    async def create(self, table: NewTable, quota: Quota) -> str:
        """The code of this creator's table, which is made now unless it exists."""
        async with self._creating:
            for _ in range(2):  # another node may be making it at this moment
                ((made, from_origin, in_all),) = await self.db.read(
                    f"""SELECT (SELECT code FROM tables WHERE creator = $1),
                        (SELECT count(*) FROM tables WHERE {_UNFINISHED} AND origin = $2),
                        (SELECT coalesce(sum(tables), 0) FROM counts WHERE {_UNFINISHED})""",
                    table.creator,
                    table.origin,
                )
                if made:
                    return str(made)
                if from_origin >= quota.per_origin:
                    full = f"your address already has {quota.per_origin} unfinished tables"
                    raise Full(full, table.origin)
                if in_all >= quota.total:
                    raise Full("this server has as many unfinished tables as it allows")
                if await self.db.create(table):
                    return table.code
        raise Unavailable("that code is taken")

    async def find(self, code: str) -> int | None:
        """The id of a table that has a log. No id is ever used twice."""
        found = await self.db.read("SELECT id FROM tables WHERE code = $1 AND head > 0", code)
        return found[0][0] if found else None

    async def made_by(self, creator: bytes) -> str | None:
        query = "SELECT code FROM tables WHERE creator = $1"
        found = await self.db.read(query, creator)
        return found[0][0] if found else None

    async def read(self, table: int, after: int) -> list[bytes] | None:
        """The bodies numbered above `after`, in order; None if the log is gone."""
        rows = await self.db.read(
            """SELECT head, body FROM tables LEFT JOIN entries ON table_id = $1 AND number > $2
            WHERE id = $1 AND head > 0 ORDER BY number""",
            table,
            after,
            urgent=after > 0,  # catching up is part of a move
        )
        if not rows:
            return None
        head, bodies = rows[0][0], [body for _, body in rows if body is not None]
        if after + len(bodies) != head:
            raise Damaged(f"the log does not have the {head} entries that it should")
        return bodies

    async def append(self, row: Row) -> bool:
        """True once the row is durable; False if its number is taken or its table is gone.

        A table may have only one append under way.
        """
        in_doubt = False
        for _ in range(_APPEND_TRIES):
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

    async def rewrite(self, table: int, bodies: Mapping[int, bytes]) -> None:
        """To forget someone: replace entries by number, and erase the table's origin."""
        for number, body in bodies.items():
            replace = "UPDATE entries SET body = $3 WHERE table_id = $1 AND number = $2"
            await self.db.change(replace, table, number, body)
        await self.db.change("UPDATE tables SET origin = NULL WHERE id = $1", table)

    async def delete(self, table: int) -> None:
        await self.db.change("DELETE FROM tables WHERE id = $1", table)
        await self.db.scrub(erased=True)

    async def due(self, now: int) -> list[str]:
        """The codes of the tables whose slow clocks need attention, the most overdue first."""
        query = f"SELECT code FROM tables WHERE due_at <= $1 ORDER BY due_at LIMIT {_MAX_DUE}"
        return [code for (code,) in await self.db.read(query, now)]

    async def listings(self, attended: list[int]) -> list[bytes]:
        """The public tables' listings: lobbies first, then the most recently active.

        A table must be slow, or among `attended`, or have a player connected to another node.
        """
        slow = await self.db.read(
            f"""SELECT id FROM tables WHERE slow AND listing IS NOT NULL
            ORDER BY phase = 'lobby' DESC, id DESC LIMIT {MAX_LISTINGS}"""
        )
        rows = await self.db.read(
            f"""SELECT listing FROM tables WHERE id = ANY($1) AND listing IS NOT NULL
            ORDER BY phase != 'lobby', active_at DESC LIMIT {MAX_LISTINGS}""",
            await self._with_other_nodes(attended) + [id_ for (id_,) in slow],
        )
        return [listing for (listing,) in rows]

    async def spare(self, origin: str | None, attended: list[int]) -> int | None:
        """The table to drop, to make room for one from this address or, with None, from any.

        Nobody is at it. Of those with the lowest `keep`, it is the least recently active.
        """
        query = f"""SELECT id, swept_at < active_at FROM tables
            WHERE {_UNFINISHED} AND keep < {NEVER_DROP} AND NOT id = ANY($1)
            {"AND origin = $2" if origin else ""} ORDER BY keep, swept_at LIMIT {MAX_EXPIRED}"""
        values = await self._with_other_nodes(attended), *([origin] if origin else [])
        while found := await self.db.read(query, *values):
            first, is_stale = found[0]
            if not is_stale or not await self._bring_up_to_date([id_ for id_, _ in found]):
                return int(first)
        return None

    async def expire(self, now: int, lifetimes: Mapping[str, float]) -> list[int]:
        """Expire some of what has been inactive for its phase's lifetime, in seconds.

        Returns the ids of the tables whose logs were deleted. Call it again until there are none.
        """
        before = {phase: int(max(now - seconds, 0)) for phase, seconds in lifetimes.items()}
        before["deserted"] = before["lobby"]
        for phase, slow in product(before, (False, True)):
            time = before["playing" if slow and phase == "lobby" else phase]
            while (expired := await self._sweep(phase, slow, time)) is not None:
                if expired:
                    await self.db.scrub(erased=True)
                    return expired
        await self.players.expire(before["playing"], now)
        await self.db.scrub(erased=False)
        return []

    async def _sweep(self, phase: str, slow: bool, before: int) -> list[int] | None:
        """Look at a few tables that may have expired. None if there is nothing more to do."""
        db = self.db
        query = f"""SELECT id FROM tables WHERE phase = $1 AND slow = $2 AND swept_at < $3
            ORDER BY swept_at LIMIT {MAX_EXPIRED}"""
        if not (ids := [id_ for (id_,) in await db.read(query, phase, slow, before)]):
            return None
        idle, values = "phase = $2 AND slow = $3 AND active_at < $4", (ids, phase, slow, before)
        keep_result = "UPDATE tables SET phase = 'result', head = 0, origin = NULL"
        changed = (
            await db.change(f"{keep_result} {_among(f'{idle} AND {_IN_A_PLAYERS_LIST}')}", *values)
            + await db.change(
                f"DELETE FROM tables {_among(f'{idle} AND NOT {_IN_A_PLAYERS_LIST}')}", *values
            )
            + await self._bring_up_to_date(ids)
        )
        left = await db.read("SELECT id FROM tables WHERE id = ANY($1) AND head > 0", ids)
        return sorted(set(ids) - {id_ for (id_,) in left}) if changed else None

    async def _bring_up_to_date(self, ids: list[int]) -> int:
        stale = _among("swept_at < active_at")
        return await self.db.change(f"UPDATE tables SET swept_at = active_at {stale}", ids)

    async def _with_other_nodes(self, attended: list[int]) -> list[int]:
        return attended + (await self.peers.attended() if self.peers else [])
